import pytest

from itembank.markup import as_plain, from_plain, plain_text, sanitised

RUBY = "<ruby>葉<rp>(</rp><rt>は</rt><rp>)</rp></ruby>"
HALF = "<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>"


def shown(html):
    return sanitised(html, lambda name: f"/files/{name}")


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("a &lt; b&nbsp; c", "a < b c"),
        (f"{RUBY}緑体", "葉緑体"),
        ("<ruby>葉<rt>は<rb>緑<rt>りょく</ruby>体", "葉緑体"),
        ("<p>one</p><p>t<b>w</b>o<br>three</p>", "one two three"),
        ('See<img src="a.png" alt="a cell">.', "See a cell ."),
        (f"{HALF} of 10<sup>3</sup> H<sub>2</sub>O \\(x\\)", "1/2 of 10^3 H2O \\(x\\)"),
        ("<math><semantics><mi>x</mi><annotation>x</annotation></semantics></math>", "x"),
        ("<style>p {}</style><!-- note --><script>x</script>a < b", "a < b"),
        ("<div>" * 5000 + "deep", "deep"),
    ],
    ids=lambda value: value[:20],
)
def test_plain_text_is_what_a_reader_sees(html, text):
    assert plain_text(html) == text


def test_plain_text_goes_to_html_and_back():
    assert as_plain(from_plain("a <br> &amp;\nb")) == "a <br> &amp;\nb"
    assert as_plain("<b>a</b>") is None


@pytest.mark.parametrize(
    "html",
    [
        RUBY,
        HALF,
        '<table><tbody><tr><td colspan="2">a</td></tr></tbody></table>',
        '<img src="data:image/png;base64,AAAA" alt="a">',
        '<span style="text-decoration:underline">not</span>',
    ],
)
def test_what_questions_are_made_of_is_kept(html):
    assert shown(html) == html


@pytest.mark.parametrize(
    ("html", "safe"),
    [
        ('<img src="images/a%2Bb.png?time=1" onerror="x()">', '<img src="/files/a+b.png">'),
        ('<img src="https://example.invalid/a.png" srcset="b.png 2x">', "<img>"),
        ('<img src="//example.invalid/a.png"><img src="/admin/logout/">', "<img><img>"),
        ('<audio src="images/a.mp3" autoplay></audio>', '<audio src="/files/a.mp3"></audio>'),
        ('<video src="https://example.invalid/a" poster="b"></video>', "<video></video>"),
        ('<a href="javascript:x()">a</a>', '<a rel="noopener noreferrer">a</a>'),
        ('<a href="data:text/html,x">a</a>', '<a rel="noopener noreferrer">a</a>'),
        (
            '<p style="color:red;position:fixed;background:url(a)">a</p>',
            '<p style="color:red">a</p>',
        ),
        ('<script>x()</script><form hx-post="/"><input>a</form><iframe></iframe>', "a"),
        ('<math href="javascript:x()"><mi>a</mi></math>', "<math><mi>a</mi></math>"),
    ],
)
def test_nothing_runs_and_nothing_is_fetched_from_elsewhere(html, safe):
    assert shown(html) == safe
