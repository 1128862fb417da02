"""The REST API's base. An app adds routes from its own `api` package, imported in `ready`.

    class NewBankSerializer(Serializer):        # Ours, so that a host's formats change nothing.
        name = serializers.CharField(max_length=200)

    @api.post("courses/<int:course_id>/banks/", BankSerializer, body=NewBankSerializer, status=201)
    def create_bank(call: Call, course_id: int) -> Bank:
        '''Start a bank.'''                     # The schema's text. The name is the route's.
        course = call.find(Course, course_id)   # Rows first, so that an outsider meets only 404.
        return services.create_bank(course, call.sent["name"], call.user)

As with pages, a route under `my/` admits anybody who is signed in and finds rows with
`call.find_own`; any other admits instructors. Name an address's parameters as the pages do.

| Declare | Return |
|---|---|
| `api.get`, `post`, `put`, `patch` | what the serializer reads: a row, a dataclass or a dict |
| `api.list`, with `filters=` | a queryset, a sequence, or `Listing(rows, complete)` |
| `api.delete`, or the answer None | None |
| the answer `FILE` | any HttpResponse, such as `download(name, content)` |
| the answer `JOB` | `Started(job, result)` for a 202 |

`call.sent` and `call.query` hold what the `body=` and `query=` serializers accepted. A body with a
file field is multipart. Let `InputError` rise: it is a 400. `courses.py` is a full example.
`tests/api/support.py` calls routes, and the walk and the fuzzer there find new ones by themselves.
"""

from evenmark.api.calls import Call
from evenmark.api.filters import FilterSet, FlagFilter, IdFilter, SearchFilter
from evenmark.api.jobs import JOB, JobSerializer, Started, cancels
from evenmark.api.paging import Listing
from evenmark.api.routes import FILE, address, api
from evenmark.api.serializers import Bulk, Figure, Id, Ids, ModelSerializer, Serializer

__all__ = [
    "FILE",
    "JOB",
    "Bulk",
    "Call",
    "Figure",
    "FilterSet",
    "FlagFilter",
    "Id",
    "IdFilter",
    "Ids",
    "JobSerializer",
    "Listing",
    "ModelSerializer",
    "SearchFilter",
    "Serializer",
    "Started",
    "address",
    "api",
    "cancels",
]
