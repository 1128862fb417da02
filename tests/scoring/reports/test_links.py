from scoring.engine.options import Options
from scoring.reports.raters.links import Linking
from tests.scoring.reports.diagnosed import marked, with_one_set_aside

TWO_TEAMS = [(0, 1, 2)] * 10 + [(3, 4)] * 10


def edges(network):
    return {
        "".join(sorted(network.names[n] for n in edge[:2])): (edge.weight, edge.is_weak)
        for edge in network.edges
    }


def test_a_thin_link_counts_each_script_across_it_once():
    linking = Linking(marked(TWO_TEAMS + [(1, 2, 3)] * 3, "ABCDE"))
    assert linking.findings[1].sentences[0] == "Only 3 scripts join D and E to the other raters."
    assert edges(linking.networks[0]) == {
        "AB": (10, False),
        "AC": (10, False),
        "BC": (13, False),
        "BD": (3, True),
        "CD": (3, True),
        "DE": (10, False),
    }


def test_many_single_scripts_make_a_firm_link():
    across = [(first, second) for first in range(3) for second in (3, 4)]
    assert [each.topic for each in Linking(marked(TWO_TEAMS + across, "ABCDE")).findings] == [
        "linked"
    ]


def test_no_link_is_thin_where_scripts_were_dealt_at_random():
    result = marked([*TWO_TEAMS, (2, 3)], "ABCDE", options=Options(random_allocation=True))
    assert Linking(result).thin_links == []


def test_separate_groups_are_drawn_apart_and_a_lone_rater_is_named():
    linking = Linking(marked([*TWO_TEAMS, (5,)], "ABCDEF", [1, 1, 1, 2, 2, 3]))
    drawn = [(each.title, sorted(each.names)) for each in linking.networks]
    assert drawn == [("Group 1", ["A", "B", "C"]), ("Group 2", ["D", "E"])]
    assert (linking.lone_raters, [each.topic for each in linking.findings]) == ("F", ["unlinked"])


def test_a_rater_who_is_set_aside_links_nobody():
    assert edges(Linking(with_one_set_aside()).networks[0]) == {"Hart佐藤": (2, True)}


def test_too_many_raters_to_draw_are_counted():
    panels = [(n, n + 1) for n in range(0, 60, 2)] + [(60,)]
    groups = [n // 2 + 1 for n in range(61)]
    linking = Linking(marked(panels, [f"R{n}" for n in range(61)], groups))
    assert linking.networks == []
    assert [grid.rows for grid in linking.overview] == [
        [("1", "1", "1"), ("2", "30", "60")],
        [("0", "1"), ("1", "60")],
    ]
