"""The teaching page, in a real browser."""

import re

import pytest
from playwright.sync_api import expect
from support import DATA, KNOWN, ROOT, read_csv

from experiments.teaching.calls import naive_calls

at_each_width = pytest.mark.parametrize("width", [390, 900, 1280])


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_page()


@pytest.fixture(scope="module")
def written():
    """The file of each page, by the words of its command."""
    return {}


@pytest.fixture
def explore(tab, written, cli, tmp_path):
    """Opens a game's page, by default on a phone. It must raise no error, and fetch nothing."""
    problems = []
    listeners = {
        "pageerror": lambda error: problems.append(error),
        "request": lambda r: r.is_navigation_request() or problems.append(r.url),
    }

    def open_page(*words, width=360):
        if words not in written:
            written[words] = tmp_path / f"{len(written)}.html"
            assert cli("explore", *words, "--out", written[words])[0] == 0
        tab.set_viewport_size({"width": width, "height": 700})
        tab.goto(f"{written[words].as_uri()}?{tmp_path.name}")  # or it would count as a reload
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield open_page
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert tab.evaluate("document.documentElement.scrollWidth") <= tab.viewport_size["width"]
    assert not problems


def guess(page, *numbers):
    for number in numbers:
        page.locator("#tiles button").nth(number - 1).press("Enter")


def test_playing_by_keyboard_against_the_adversary(explore):
    page = explore()
    page.locator("#adversary").press("Space")
    guess(page, 5, 3, 8, 9, 10)  # 3 is ruled out by then, and costs nothing
    said = "It is 10. You paid 22. The best strategy never pays more than 16."
    expect(page.locator("#play-status")).to_have_text(said)
    expect(page.locator("#strategy rect")).to_have_count(10)
    expect(page.locator("#strategy")).to_be_visible()


def test_a_secret_is_found_by_counting_up(explore):
    page = explore(6)
    guess(page, *range(1, 7))
    secret = int(page.locator("#tiles .found span").inner_text())
    expect(page.locator("#play-status")).to_contain_text(f"You paid {sum(range(secret))}.")


def test_the_counts_are_those_of_the_real_solvers(explore):
    page = explore()
    for row in read_csv(ROOT / "results" / "reference" / "calls.csv")[1:]:
        page.locator("#size").fill(row["n"])
        said = f"{int(row['calls']):,} calls, on just {row['ranges']} different"
        expect(page.locator("#call-count")).to_contain_text(said)
        assert naive_calls(int(row["n"])) == int(row["calls"])
    page.locator("#size").fill("4")
    page.locator("#memo").check()
    # One call for 1..4, and two for each guess of each range: 1 + 2 × (3 × 2 + 2 × 3 + 4).
    expect(page.locator("#call-count")).to_contain_text("33 calls instead of 45")
    expect(page.locator("#call-0")).to_contain_text("33 calls")


def test_a_large_tree_stays_bounded_and_its_repeats_collapse(explore):
    page = explore(20)
    for _ in range(3):
        page.locator("#unfold").click()
    expect(page.locator("#call-note")).to_contain_text("at most 600 rows")
    assert 100 < page.locator("#calls g").count() <= 600
    page.locator("#call-0").press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("#call-1")).to_have_attribute("aria-expanded", "false")
    page.locator("#size").fill("6")
    page.locator("#memo").check()
    for _ in range(5):
        page.locator("#unfold").click()
    expect(page.locator("#calls .first")).to_have_count(15)  # each range of two or more, once
    expect(page.locator("#calls .repeat[role=button]")).to_have_count(0)


def test_the_table_fills_and_shows_what_is_read_and_pruned(explore):
    page = explore(12)
    top = page.locator("#grid tr").nth(1).locator("td").all_inner_texts()
    assert [int(text.lstrip("◀")) for text in top] == [KNOWN[n] for n in range(1, 13)]
    page.locator("#options button").nth(6).focus()
    expect(page.locator("#grid .read")).to_have_text(["◀8", "▼20"])
    page.locator("#pruned").check()
    tried = page.locator("#options tr:not(.skipped) button").all_inner_texts()
    assert set(map(int, tried)) == set(range(4, 10))
    page.locator("#back").click()
    expect(page.locator("#cell-status")).to_contain_text("Cell 77 of 78. 2..12")
    page.locator("#restart").click()
    page.locator("#autoplay").click()
    expect(page.locator("#cell-status")).not_to_contain_text("Cell 1 of")


def test_an_average_shows_its_chances(explore):
    page = explore(ROOT / "docs" / "clusters.csv", "--objective", "expected")
    # 18 × 70% + 3 × 15% + 52.364 × 55% = 41.85
    expect(page.locator("#options .chosen")).to_contain_text("70%, 15%, 55%")
    page = explore(ROOT / "docs" / "clusters.csv", "--objective", "expected", "--pass-fail")
    expect(page.locator("#bill")).to_contain_text("18 + 45% × 10.5 + 55% × 114.545 ≈ 85.725")
    page = explore(3, "--objective", "expected")
    expect(page.locator("#bill")).to_contain_text("2/3 × 1 + 2/3 × 1 ≈ 1.333")


def test_a_priced_game_with_labels_that_stay_text(explore, tmp_path):
    label = "</script><img src=x>"
    (tmp_path / "game.csv").write_text(f"label,price\n{label},0.1\nb,0.2\nc,9")
    page = explore(tmp_path / "game.csv", "--pass-fail")
    expect(page.locator("#size, #memo, #pruned, img")).to_have_count(0)
    expect(page.locator("#tiles span").first).to_have_text(f"1: {label}")
    page.locator("#adversary").check()
    guess(page, 1, 2)
    expect(page.locator("#play-status")).to_contain_text("It is 3: c. You paid 0.3.")


def test_the_lesson_is_in_view_at_a_small_n(explore):
    page = explore(5)
    for why in ("Why is it exponential?", "Why is it cubic?"):
        expect(page.get_by_text(why)).to_be_visible()
    expect(page.locator("#cell-status")).to_contain_text("Guesses so far: 30 of 30")


def test_a_chosen_secret_replays_the_famous_game(explore):
    page = explore()
    page.locator("#secret").select_option("8")
    guess(page, 5, 7, 9, 8)
    expect(page.locator("#play-status")).to_contain_text("It is 8. You paid 21.")
    page.locator("#new-game").click()
    expect(page.locator("#strategy")).to_be_hidden()


def test_controls_and_content_agree_after_going_back(explore):
    page = explore()
    page.locator("#size").fill("5")
    page.locator("#memo").check()
    page.goto("about:blank")
    page.go_back()
    expect(page.locator("#tiles button")).to_have_count(int(page.locator("#size").input_value()))
    has_memo = "instead of" in page.locator("#call-count").inner_text()
    assert page.locator("#memo").is_checked() == has_memo


@at_each_width
def test_the_back_button_stays_under_the_pointer(explore, width):
    page = explore(width=width)
    page.keyboard.press("End")
    page.locator("#back").click()
    page.locator("#finish").click()
    box = page.locator("#back").bounding_box()
    for _ in range(40):
        page.mouse.click(box["x"] + 5, box["y"] + 5)
    expect(page.locator("#cell-status")).to_contain_text("Cell 15 of 55")
    assert page.locator("#back").bounding_box() == pytest.approx(box, abs=1)


@at_each_width
@pytest.mark.parametrize("part", ["Recursion", "The table"])
def test_nothing_jumps_when_n_is_changed(explore, width, part):
    page = explore(width=width)
    (heading := page.get_by_role("heading", name=part)).evaluate("h => h.scrollIntoView()")
    slider, before = page.locator("#size").bounding_box(), heading.bounding_box()
    for share in (0.95, 0.1, 0.6):
        page.mouse.click(slider["x"] + share * slider["width"], slider["y"] + slider["height"] / 2)
        assert page.locator("#size").bounding_box() == pytest.approx(slider, abs=1)
        assert heading.bounding_box() == pytest.approx(before, abs=2)
    expect(page.locator("#size-shown")).to_have_text(re.compile("1[23]"))


@pytest.mark.parametrize(
    ("clicked", "key", "cell"),
    [
        ("#grid .current", "ArrowLeft", "1..9"),
        ("#grid .current", "Control+ArrowLeft", "1..10"),
        ("#finish", "ArrowLeft", "1..10"),
        ("#pruned", "ArrowDown", "1..10"),
    ],
)
def test_the_grid_takes_only_its_own_plain_arrow_keys(explore, clicked, key, cell):
    page = explore()
    page.locator(clicked).click()
    page.keyboard.press(key)
    expect(page.locator("#cell-status")).to_contain_text(f"{cell} costs")


@at_each_width
@pytest.mark.parametrize("n", [3, 10, 20])
def test_no_cell_is_hidden_or_moved_by_a_click(explore, width, n):
    page = explore(n, width=width)
    shown = """() => [...document.querySelectorAll("#grid td.range")]
        .filter(td => td.offsetWidth && td.checkVisibility({visibilityProperty: true})).length"""
    for column in (min(n, 5), n, n - 2, 2):
        cell = page.locator("#grid tr").nth(1).locator("td").nth(column - 1)
        cell.scroll_into_view_if_needed()
        before = cell.bounding_box()
        cell.click()
        assert cell.bounding_box() == pytest.approx(before, abs=3)
        assert page.evaluate(shown) == n * (n + 1) // 2


@at_each_width
def test_a_focused_guess_is_never_covered(explore, tmp_path, width):
    rows = "".join(f"candidate number {k},{k}\n" for k in range(1, 21))
    (game := tmp_path / "game.csv").write_text(f"label,price\n{rows}")
    page = explore(game, width=width)
    page.locator("#options button").last.focus()
    is_on_top = """() => { const own = document.activeElement, box = own.getBoundingClientRect();
        return document.elementFromPoint(box.x + 9, box.y + box.height / 2) === own; }"""
    for key in ["Shift+Tab"] * 19 + ["Tab"] * 19:
        page.keyboard.press(key)
        assert page.evaluate(is_on_top)


def test_the_rule_for_ties_is_true(explore):
    page = explore(4)
    page.locator("#pruned").check()
    expect(page.locator("#options .skipped").first).to_contain_text("4ties for best, passed over")
    cells = page.evaluate("Object.values(game.cells).map(cell => cell.options)")
    best = [[option for option in options if option["isBest"]] for options in cells if options]
    assert [options[-1]["isTried"] for options in best] == [True] * 190


@pytest.mark.parametrize("game", [10, DATA / "games" / "long_labels.csv"], ids=["plain", "labels"])
def test_the_bills_stay_on_a_phones_screen(explore, game):
    page = explore(game)
    page.locator("#tiles button").first.click()
    expect(page.locator("#play-status")).to_be_in_viewport(ratio=1)
    page.locator(":has(> #steps)").evaluate("part => part.scrollIntoView(false)")
    for step in ("#back", "#back", "#options button >> nth=-1", "#forward"):
        page.locator(step).click()
        expect(page.locator("#bill")).to_be_in_viewport(ratio=0.9)


def test_the_headers_stay_in_view_while_the_grid_scrolls(explore):
    page = explore(20)
    (frame := page.locator(":has(> #grid)")).scroll_into_view_if_needed()
    frame.evaluate("frame => frame.scrollTo(9999, 9999)")
    for header in ("#grid th[scope=row] >> nth=-1", "#grid th[scope=col] >> nth=-1"):
        expect(page.locator(header)).to_be_in_viewport(ratio=0.9)


def test_a_part_that_shrinks_is_not_left_above_the_window(explore):
    page = explore(20, width=1280)
    page.locator("#table .aside").evaluate("p => p.scrollIntoView(false)")
    page.locator("#size").fill("3")
    expect(page.locator("#grid")).to_be_in_viewport(ratio=1)


def test_the_page_says_only_what_is_so(explore, tmp_path):
    (game := tmp_path / "game.csv").write_text("label,price,weight\na,2,1\nb,2,1\n")
    text = explore(game).inner_text("body")
    assert ("likelier" in text, "differ in price" in text) == (False, False)
    (game := tmp_path / "other.csv").write_text("label,price,weight\na,1,1\nb,2,999\nc,2,0\n")
    page = explore(game)
    said = page.locator("#tiles small:nth-child(2)").all_inner_texts()
    assert [each.partition("chance ")[2] for each in said] == ["<1%", ">99%", "0%"]
    assert page.locator("#secret option").all_inner_texts() == ["random", "1: a", "2: b", "3: c"]
    expect(page.locator("#cell-status")).to_contain_text("the best guess is 2: b")


def test_the_step_to_three_times_the_calls_is_shown(explore):
    said = explore(5).locator("#call-sum")
    expect(said).to_contain_text("135 = 45 + 45 + 45")
    expect(said).to_contain_text("1 + 2 × (15 + 5 + 1 + 1) = 45")


def test_pruned_k_never_marks_a_guess_that_it_passes_over(explore):
    page = explore(20)
    page.locator("#pruned").check()
    count = """() => [...Array(120)].filter(() => {
        document.getElementById("back").click();
        return document.querySelector("#options .chosen.skipped");
    }).length"""
    assert page.evaluate(count) == 0


@at_each_width
def test_the_grid_has_room_and_follows_the_keyboard(explore, width):
    page = explore(ROOT / "docs" / "clusters.csv", "--objective", "expected", width=width)
    grid, frame = (page.locator(each).bounding_box() for each in ("#grid", ":has(> #grid)"))
    assert frame["width"] >= min(grid["width"], 0.8 * width) - 1
    page.locator("#grid .current").press("ArrowDown")
    expect(page.locator("#cell-status")).to_contain_text("2..7 costs")
    page.locator("#grid").scroll_into_view_if_needed()
    for each in ("#grid .current", "#grid th[scope=row] >> nth=1"):
        expect(page.locator(each)).to_be_in_viewport(ratio=0.9)


@at_each_width
def test_long_labels_are_whole_and_stay_in_their_boxes(explore, width):
    game = DATA / "games" / "long_labels.csv"
    page, labels = explore(game, width=width), [row["label"] for row in read_csv(game)]
    page.locator("#best summary").click()
    named = [f"{k}: {label}" for k, label in enumerate(labels, 1)]
    assert page.locator("#tiles span").all_inner_texts() == named
    assert sorted(page.locator("#plan b").all_inner_texts()) == sorted(named)
    spills = "boxes => boxes.some(box => box.scrollWidth > box.clientWidth)"
    assert not page.locator("#tiles button, #plan").evaluate_all(spills)


def test_a_priced_page_shows_what_it_was_given(explore):
    header = explore(ROOT / "docs" / "clusters.csv").locator("body")
    expect(header).to_contain_text("All amounts are in $.")
    expect(header).to_contain_text("chance 30%")
    expect(explore(6, "--price", "k^2").locator("header")).to_contain_text("price of k is k^2")


@at_each_width
def test_a_tile_or_a_cell_stays_under_the_pointer(explore, width):
    game = ROOT / "docs" / "clusters.csv"
    page = explore(game, "--pass-fail", "--objective", "expected", width=width)
    page.locator("#secret").select_option("7: 128 nodes")
    places = "all => all.map(each => each.getBoundingClientRect().toJSON())"
    for selector in ("#tiles button", "#grid td.range"):
        (targets := page.locator(selector)).nth(2).scroll_into_view_if_needed()
        before = targets.evaluate_all(places)
        targets.nth(2).click()
        assert targets.evaluate_all(places)[2] == pytest.approx(before[2], abs=3)


@pytest.mark.parametrize("width", [360, 900])
def test_the_cells_that_a_guess_reads_are_in_view_at_n_20(explore, width):
    page = explore(20, width=width)
    page.locator("#grid tr").nth(1).locator("td").nth(18).click()
    page.locator("#marked").scroll_into_view_if_needed()
    expect(page.locator("#grid .read")).to_have_count(2)
    for cell in page.locator("#grid .read, #grid .current").all():
        expect(cell).to_be_in_viewport(ratio=0.9)


def test_a_half_hidden_number_stays_blank_after_a_tap(explore):
    page = explore("1001..1020")
    page.locator(":has(> #grid)").evaluate("frame => frame.scrollTo(175, 0)")
    page.locator("#grid tr").nth(1).locator("td").nth(6).click()
    shown = """cells => {
        const edge = document.querySelector("#grid th[scope=row]").getBoundingClientRect().right;
        const isHalved = cell => cell.getBoundingClientRect().left < edge - 3;
        return cells.filter(isHalved).map(cell => getComputedStyle(cell).color);
    }"""
    assert set(page.locator("#grid td.range").evaluate_all(shown)) == {"rgba(0, 0, 0, 0)"}


def test_pruning_is_counted_beside_the_full_count(explore):
    page = explore(20)
    page.locator("#pruned").check()
    said = "Guesses so far: 1,520 of 1,520. pruned-k tries 765 of those 1,520, and so saves 50%."
    expect(page.locator("#cell-status")).to_contain_text(said)


def test_a_bill_is_rounded_as_its_price_is(explore, tmp_path):
    (game := tmp_path / "thirds.csv").write_text("price\n2/3\n1\n1\n")
    page = explore(game)
    page.locator("#adversary").check()
    guess(page, 1)
    expect(page.locator("#tiles button").first).to_contain_text("about 0.6667")
    expect(page.locator("#play-status")).to_contain_text("Your bill is about 0.6667.")


def test_play_has_a_step_to_show_at_n_2(explore):
    page = explore(2)
    page.locator("#autoplay").click()
    expect(page.locator("#cell-status")).to_contain_text("Cell 2 of 3")
    expect(page.locator("#cell-status")).to_contain_text("Cell 3 of 3")
