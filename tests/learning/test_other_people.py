"""Lists in the evidence keep only the rows that the history's own requests name."""

from replayeval.core.jsontext import loads
from replayeval.learning.files.other_people import without_other_peoples_items
from replayeval.service.description import ServiceDescription
from tests.learning.test_learner import seen

DESCRIPTION = ServiceDescription.model_validate(
    {
        "resources": {
            "configs": {"path": "/configs/{id}", "key": "name"},
            "teams": {"path": "/teams/{id}", "key": "name"},
        }
    }
)
OURS = {"id": 7, "name": "billing", "team_id": 2}
THEIRS = [{"id": number, "name": f"theirs-{number}", "team_id": 7} for number in (1, 2, 3)]
CREATE = seen("POST /configs", {"name": "billing", "team_id": 2}, 201, OURS)


def lists_kept(*exchanges):
    history = without_other_peoples_items(DESCRIPTION, {"case": [CREATE, *exchanges]})["case"]
    return [(str(each.request), loads(each.response.body)) for each in history[1:]]


def test_a_list_shows_our_rows_and_counts_them():
    listed = seen("GET /configs", None, 200, {"items": [*THEIRS, OURS], "total": 4, "limit": 4})

    assert lists_kept(listed) == [("GET /configs", {"items": [OURS], "total": 1, "limit": 4})]


def test_pages_become_one_answer():
    first = {"count": 4, "next": "/configs?page=2", "previous": None, "results": THEIRS}
    second = {"count": 4, "next": None, "previous": "/configs", "results": [OURS]}
    pages = [seen("GET /configs", None, 200, first), seen("GET /configs?page=2", None, 200, second)]

    whole = {"count": 1, "next": None, "previous": None, "results": [OURS]}
    assert lists_kept(*pages) == [("GET /configs", whole)]
    assert lists_kept(pages[0]) == []


def test_an_item_that_a_write_points_to_or_a_filter_names_stays():
    teams = [{"id": 1, "name": "web"}, {"id": 2, "name": "ops"}]
    listed = seen("GET /teams", None, 200, teams)
    filtered = seen("GET /teams?name=web", None, 200, teams[:1])

    assert [rows for _, rows in lists_kept(listed, filtered)] == [teams[1:], teams[:1]]


def test_rows_whose_id_is_not_known_go_too():
    listed = seen("GET /configs", None, 200, {"rows": [{"title": "theirs"}]})
    keyed = seen("GET /teams", None, 200, {"web": {"lead": "ana"}})

    assert [body for _, body in lists_kept(listed, keyed)] == [{"rows": []}, {}]


def test_rows_go_though_a_longer_list_of_words_stands_beside_them():
    columns = ["id", "name", "team_id", "owner", "created"]
    page = {"count": 3, "columns": columns, "ids": [1, 2, 3], "result": THEIRS}
    with_ours = {**page, "count": 4, "ids": [1, 2, 3, 7], "result": [*THEIRS, OURS]}
    teams = {**page, "result": [{"title": f"theirs-{number}"} for number in (1, 2, 3)], "ids": []}

    kept = lists_kept(
        seen("GET /configs", None, 200, with_ours), seen("GET /teams", None, 200, teams)
    )

    assert [body for _, body in kept] == [
        {"count": 1, "columns": columns, "ids": [7], "result": [OURS]},
        {"count": 0, "columns": columns, "ids": [], "result": []},
    ]
