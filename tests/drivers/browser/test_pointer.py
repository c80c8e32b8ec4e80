import threading

from runner.ui.actions import Action


def test_a_covered_button_gets_one_click_after_the_overlay_lifts(play, told):
    play(
        """<button onclick="tell('pay')">Pay</button>
        <div id=veil style="position: fixed; inset: 0" onclick="tell('veil')"></div>
        <script>setTimeout(() => { tell('lifted'); veil.remove() }, 1000)</script>""",
        "- {act: click, target: Pay}",
    )
    assert told() == ["lifted", "pay"]


def test_what_stays_covered_or_disabled_gets_nothing_and_the_error_says_why(play, told):
    html = """<button disabled>Pay</button><button onclick="tell('send')">Send</button>
        <div id=veil style="position: fixed; inset: 0" onclick="tell('veil')">Loading</div>"""
    for name, reason in (("Pay", "is disabled"), ("Send", 'is covered by <div#veil> "Loading"')):
        result = play(html, f"- {{act: click, target: {name}, timeout: 200ms}}", status="failed")
        assert reason in result.error.message
    assert told() == []


def test_a_moving_button_is_clicked_once_it_rests(play, told):
    play(
        """<button onclick="go.hidden = false;
          go.animate({marginLeft: ['900px', '0']}, 700)">Show</button>
        <button id=go hidden onclick="tell(this.getAnimations().length)">Go</button>""",
        "[{act: click, target: Show}, {act: click, target: Go}]",
    )
    assert told() == ["0"]


def test_what_slips_under_the_pointer_does_not_get_the_click(opened, told):
    web = opened("""
        <button onmouseover="trap.hidden = false" onclick="tell('save')">Save</button>
        <button id=trap hidden style="position: fixed; inset: 0; width: 100%; height: 100%"
          onmousedown="tell('trap')" onclick="tell('trap')">Delete</button>""")
    click = Action(verb="click", element=web.one("Save"))
    web.driver.prepare(click, web.soon)
    receipt = web.driver.send(click, web.soon.within(1.5))
    assert "trap" not in told()
    assert bool(receipt.rejected) == (told() == [])


def test_a_button_that_is_redrawn_just_before_the_click_still_gets_it(opened, site, told):
    prepared = threading.Event()
    site.pages["/news"] = lambda _: prepared.wait() and ""
    web = opened("""<p id=live><button onclick="tell('save')">Save</button></p>
        <script>fetch("/news").then(() => { live.innerHTML += ""; tell("redrawn") })</script>""")
    save = Action(verb="click", element=web.one("Save"))
    web.driver.prepare(save, web.soon)
    prepared.set()
    site.wait_for_posts(1)
    assert web.driver.send(save, web.soon).rejected is None
    assert told() == ["redrawn", "save"]


def test_a_button_that_is_redrawn_between_press_and_release_stops_the_run(play, told):
    result = play(
        """<p onmousedown="tell('press'); innerHTML += ''"><button onclick="tell('add')">Add""",
        "- {act: click, target: Add}",
        status="failed",
    )
    assert "got no click" in result.error.message
    assert told() == ["press"]


def test_a_control_that_acts_on_the_press_and_is_redrawn_passes(play, told):
    play(
        """<p onmousedown="tell('bold'); innerHTML = '<button aria-pressed=true>Bold</button>'">
          <button aria-pressed=false>Bold</button></p>
        <p onmousedown="tell('add'); innerHTML += '<i>Added</i>'"><button>Add</button></p>""",
        "[{act: click, target: Bold}, {act: click, target: Add, expect: Added}]",
    )
    assert told() == ["bold", "add"]


def test_a_slow_answer_gets_one_request_and_the_next_step_sees_the_new_page(play, site):
    def second(_request):
        site.closing.wait(3)
        return "<form method=post action=/third><button>Pay</button></form>"

    site.pages["/second"] = second
    play(
        "<form method=post action=/second><button>Pay</button></form>",
        """
        - {act: click, target: Pay}
        - {act: click, target: Pay, expect: Received}
        """,
    )
    assert [post.path for post in site.posts] == ["/second", "/third"]


def test_steps_follow_a_frame_from_page_to_page_and_from_origin_to_origin(play, page, site):
    page(f'<a href="{site.url}/two">Next</a>', "/one")
    page('<a href="OTHER/three">Next</a>', "/two")
    page('<a href="OTHER/four" target=_top>Next</a>', "/three")
    page("""<button onclick="tell('end')">Next</button>""", "/four")
    play('<iframe src="OTHER/one"></iframe>', "- {act: click, target: Next}\n" * 4)
    visited = [request.path for request in site.received if request.path != "/favicon.ico"]
    assert visited == ["/", "/one", "/two", "/three", "/four", "/told"]


def test_a_request_that_is_never_answered_is_uncertain_and_not_repeated(play, site):
    site.pages["/pay"] = lambda _: site.closing.wait()
    play(
        "<form method=post action=/pay><button>Pay</button></form>",
        "- {act: click, target: Pay, timeout: 1500ms}",
        status="uncertain",
    )
    assert len(site.wait_for_posts(1)) == 1


def test_clicks_arrive_with_their_button_count_keys_and_point(play, told):
    play(
        """<div id=pad style="width: 200px; height: 100px"
          onmouseup="const e = event;
            tell([e.button, e.detail, e.shiftKey, e.offsetX, e.offsetY])"></div>
        <table><tr id=row onclick="tell('row')"><td>Acme Ltd<td><button onclick="tell('delete')">
          Delete this row</button><td>Open item</table>
        <p onmouseover="tell('over')">Help</p>""",
        """
        - {act: click, target: {id: pad, at: [0.25, 0.5]}, button: right, modifiers: [Shift]}
        - {act: click, target: {id: pad}, clicks: 2}
        - {act: click, target: {role: row}}
        - {act: hover, target: Help}
        """,
    )
    double = ["0,1,false,100,50", "0,2,false,100,50"]
    assert told() == ["2,1,true,50,50", *double, "row", "over"]


def test_boxes_end_up_as_asked_or_the_step_fails(play, told):
    html = """<div onchange="tell(event.target.id + event.target.checked)">
        <label><input id=a type=checkbox checked> Kept</label>
        <label><input id=b type=checkbox checked> Cleared</label>
        <input id=c type=checkbox hidden><label for=c>Styled</label>
        <span style="position: relative"><input id=d type=checkbox aria-label=Drawn>
          <i style="position: absolute; inset: -5px" onclick="d.click()"></i></span></div>
        <div role=switch aria-checked=false
          onclick="this.ariaChecked = true; tell('on')">Alerts</div>
        <label><input type=checkbox onclick="return false"> Stuck</label>"""
    result = play(
        html,
        """
        - {act: check, target: Kept}
        - {act: uncheck, target: Cleared}
        - {act: check, target: Styled}
        - {act: check, target: Drawn}
        - {act: check, target: Alerts}
        - {act: check, target: Stuck, timeout: 1s}
        """,
        status="failed",
    )
    assert told() == ["bfalse", "ctrue", "dtrue", "on"]
    assert "stayed unchecked" in result.error.message


def test_dragging_works_for_mouse_handlers_and_for_html_drag_and_drop(play, told):
    play(
        """<p onmousedown="window.held = 'Knob'; return false">Knob</p>
        <p onmouseup="tell(held + ' on Slot')">Slot</p>
        <p draggable=true ondragstart="event.dataTransfer.setData('text', 'Card')">Card</p>
        <p style="margin-top: 2000px" ondragover="event.preventDefault()"
          ondrop="tell(event.dataTransfer.getData('text') + ' on Done')">Done</p>""",
        "[{act: drag, target: Knob, to: Slot}, {act: drag, target: Card, to: Done}]",
    )
    assert told() == ["Knob on Slot", "Card on Done"]


def test_scrolling_moves_a_pane_or_the_page_by_pages(play, told):
    play(
        """<div id=pane style="height: 100px; overflow: auto"><p style="height: 900px">Long</div>
        <button style="position: fixed" onclick="tell([pane.scrollTop, scrollY])">Report</button>
        <p style="margin-top: 5000px">End</p>""",
        """
        - {act: scroll, target: {id: pane}, direction: down, amount: 2}
        - {act: scroll, direction: down}
        - {act: click, target: Report}
        - {act: scroll, target: End}
        - {act: click, target: Report}
        """,
    )
    assert told()[0] == "200,800"
    assert int(told()[1].split(",")[1]) > 4000


def test_a_menu_path_goes_through_menus_that_open_on_click_or_on_hover(play, told):
    result = play(
        """<style>.hover ul { display: none } .hover:hover > ul { display: block }</style>
        <a href=/wrong>Export</a>
        <button aria-haspopup=menu onclick="file.hidden = !file.hidden">File</button>
        <ul role=menu id=file hidden>
          <li role=menuitem class=hover>Export
            <ul role=menu><li role=menuitem onclick="tell('pdf'); file.hidden = true">PDF</ul></ul>
        <div class=hover><a href=/wrong>Reports</a>
          <ul><li><a href=# onclick="tell('yearly')">Yearly</a></ul></div>""",
        """
        - {act: menu, value: [File, Export, PDF]}
        - {act: menu, value: [Reports, Yearly]}
        - {act: menu, value: [File, Print], timeout: 1s}
        """,
        status="failed",
    )
    assert told() == ["pdf", "yearly"]
    assert 'no menu item "Print"' in result.error.message
