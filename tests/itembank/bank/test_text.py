import pytest

from itembank.tex import with_maths
from itembank.typed_text import html_from, typed_from


def test_tex_becomes_mathml():
    assert with_maths(r"If \(\frac12 &lt; x_i^{10}\pi\)") == (
        'If <math display="inline"><mrow><mfrac><mn>1</mn><mn>2</mn></mfrac>'
        '<mo stretchy="false">&lt;</mo><msubsup><mi>x</mi><mi>i</mi><mrow><mn>10</mn></mrow>'
        "</msubsup><mi>π</mi></mrow></math>"
    )


@pytest.mark.parametrize("source", [r"\begin{matrix}a\end{matrix}", "{x", "x^", "{" * 900])
def test_unknown_or_broken_tex_is_shown_as_written(source):
    assert with_maths(f"$${source}$$") == f'<code class="tex">{source}</code>'


@pytest.mark.parametrize(
    "html", [r'<img alt="a > \(x\)">', r"<code>\(x\)</code>", "from $5 to $6", r"\( unclosed"]
)
def test_attributes_code_and_prices_are_not_maths(html):
    assert with_maths(html) == html


@pytest.mark.parametrize(
    ("before", "typed", "after"),
    [
        ("", "if x<y & a<b\r\nthen", "if x&lt;y &amp; a&lt;b<br>then"),
        ("x&lt;y", "x<y <ruby>字<rt>じ</rt></ruby>", "x&lt;y <ruby>字<rt>じ</rt></ruby>"),
        ("<p>a</p>", "<p>a</p>\r\n<custom-tag>b", "<p>a</p>\n<custom-tag>b"),
        ("the &lt;b&gt; tag", "a &lt;b&gt; tag", "a &lt;b&gt; tag"),
    ],
)
def test_typed_text_means_what_it_looks_like(before, typed, after):
    assert html_from(typed, before) == after
    assert html_from(typed_from(before).replace("\n", "\r\n"), before) == before
