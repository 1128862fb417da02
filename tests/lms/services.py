"""The test LMS's roster and gradebook. lti1p3platform checks the tokens and their scopes."""

import json
from datetime import datetime

from django.http import JsonResponse
from lti1p3platform.exceptions import LineItemNotFoundException
from lti1p3platform.membership import Context
from lti1p3platform.request import Request
from lti1p3platform.score import UpdateScoreStatus
from lti1p3platform.service_connector import AssignmentsGradesService, NamesRoleProvisioningService


class _Request(Request):
    def build_metadata(self, request):
        query = {name: value for name, value in request.GET.items() if name != "type_id"}
        body = json.loads(request.body or "null")
        return {
            "method": request.method,
            "get_data": query,
            "headers": request.headers,
            "json": body,
        }


class _Roster(NamesRoleProvisioningService):
    def get_context_by_id(self):
        return Context(self.course.id, self.course.title, self.course.title)

    def get_member_data_page(self, page=1, **others):
        size, users = self.platform_config.page_size, list(self.course.users.values())
        self.next_page = int(page) + 1 if int(page) * size < len(users) else None
        members = [
            {"user_id": each.subject, "roles": list(each.roles), "status": each.status}
            | {"name": each.name, "email": each.email, "lis_person_sourcedid": each.number}
            for each in users[(int(page) - 1) * size :][:size]
        ]
        return {"content": members, "has_next": False}


class _Gradebook(AssignmentsGradesService):
    def find_lineitems(self, resource_link_id=None, resource_id=None, tag=None, **others):
        wanted = {"resourceLinkId": resource_link_id, "resourceId": resource_id, "tag": tag}
        items = self.course.line_items.values()
        found = [i for i in items if all(v in (None, i.get(k)) for k, v in wanted.items())]
        return {"content": found, "has_next": False}

    def find_lineitem(self, line_item_id):
        if line_item_id not in self.course.line_items:
            raise LineItemNotFoundException
        return self.course.line_items[line_item_id]

    def create_lineitem(self, creation_data):
        return self.find_lineitem(self.platform_config.add_line_item(self.course, creation_data))

    def update_lineitem(self, update_data):
        item = self.find_lineitem(update_data.pop("id"))
        item.update(update_data)
        return item

    def delete_lineitem(self, line_item_id):
        self.find_lineitem(line_item_id)
        del self.course.line_items[line_item_id]

    def update_score(self, line_item_id, score):
        """As Moodle does, it refuses a score that is not from a later second than the last."""
        self.find_lineitem(line_item_id)
        if score["userId"] not in self.course.users:
            return UpdateScoreStatus.NOTAPPLIED
        last = self._latest(line_item_id).get(score["userId"])
        if last and _second(last) >= _second(score):
            return UpdateScoreStatus.OLD_TIMESTAMP
        self.course.scores.append((line_item_id, score))
        return UpdateScoreStatus.SUCCESS

    def get_results(self, line_item_id, user_id=None, **others):
        results = [
            {"userId": user, "resultScore": score.get("scoreGiven")}
            | {"resultMaximum": score.get("scoreMaximum")}
            for user, score in self._latest(line_item_id).items()
            if user_id in (None, user)
        ]
        return {"content": results, "has_next": False}

    def _latest(self, line_item_id):
        return {
            score["userId"]: score for item, score in self.course.scores if item == line_item_id
        }


def _second(score):
    return int(datetime.fromisoformat(score["timestamp"]).timestamp())


def _answer(response):
    body = response.result or {"message": response.message}
    return JsonResponse(body.get("content", body), status=response.code, safe=False)


def members(lms, request, course):
    service = _Roster(_Request(request), lms, lms.roster_url(course))
    service.course, service.next_page = course, None
    answer = _answer(service.handle_resp(service.handle_get_members))
    if service.next_page:
        answer["Link"] = f'<{lms.roster_url(course)}?page={service.next_page}>; rel="next"'
    return answer


def gradebook(lms, request, course, item=None, part=None):
    service = _Gradebook(_Request(request), lms, lms.line_items_url(course))
    service.course = course
    if item is None:
        handlers = {"GET": service.handle_get_lineitems, "POST": service.handle_create_lineitem}
        return _answer(service.handle_resp(handlers[request.method]))
    handler = {
        ("GET", None): service.handle_get_lineitem,
        ("PUT", None): service.handle_update_lineitem,
        ("POST", "scores"): service.handle_update_score,
        ("GET", "results"): service.handle_get_results,
    }[request.method, part]
    return _answer(service.handle_resp(handler, line_item_id=item))
