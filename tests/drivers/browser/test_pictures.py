def covered(picture, element):
    x, y, width, height = element.box
    return any(
        box.x <= x + width / 2 <= box.x + box.width
        and box.y <= y + height / 2 <= box.y + box.height
        for box in picture.private
    )


def test_passwords_and_whatever_shows_a_secret_are_marked(opened, page):
    page("<p id=framed>Token: s3cret</p><p id=plain>Hello</p>", "/inner")
    web = opened("""
        <p><input id=password type=password></p> <p><input id=field value="a s3cret"></p>
        <p id=split>key <b>s3</b>cret</p> <p id=harmless>Invoice 17</p>
        <div><p id=twice>s3cret <i>s3cret</i> and on and on</p></div>
        <iframe src="OTHER/inner"></iframe>
    """)
    picture = web.driver.picture(None, web.soon, is_secret=lambda text: "s3cret" in text)
    names = ["password", "field", "split", "harmless", "twice", "framed", "plain"]
    marked = [name for name in names if covered(picture, web.one({"id": name}))]
    assert marked == ["password", "field", "split", "twice", "framed"]
    assert picture.load().size == (1280, 800)


def test_an_element_is_pictured_whole_wherever_it_is(opened):
    web = opened("""
        <div id=far style="margin-top: 2000px; width: 50px; height: 30px; background: #00f"></div>
        <div id=tall style="width: 40px; height: 1500px; background: #f00"></div>
    """)
    for name, size, colour in (("far", (50, 30), (0, 0, 255)), ("tall", (40, 1500), (255, 0, 0))):
        image = web.driver.picture(web.one({"id": name}), web.soon).load()
        assert image.size == size
        assert image.getcolors() == [(size[0] * size[1], colour)]


def test_a_still_picture_shows_no_caret_or_animation(opened):
    web = opened("""
        <style>@keyframes slide { to { margin-left: 900px } }</style>
        <input autofocus> <p style="animation: slide 1s infinite">Working</p>
    """)
    pictures = [web.driver.picture(None, web.soon, still=True) for _ in range(3)]
    assert len({picture.load().tobytes() for picture in pictures}) == 1
    assert pictures[0].renderer.keys() == {"browser", "fonts"}


def test_a_secret_is_marked_however_the_page_paints_it(opened):
    web = opened("""
        <style>#before::before { content: "key " attr(data-key) }</style>
        <style>#after::after { content: "s3cret" }</style>
        <p><img id=alt src="/missing.png" alt="s3cret" width=90 height=30></p>
        <p id=before data-key=s3cret>.</p> <p id=after>.</p> <p id=wrapped>s3<wbr>cr<wbr>et</p>
        <p><select id=list size=3><option>a<option>s3cret</select></p>
        <p><input id=button type=button value=s3cret></p>
        <p><select id=closed><option>a<option>s3cret</select></p>
    """)
    picture = web.driver.picture(None, web.soon, is_secret=lambda text: "s3cret" in text)
    names = ["alt", "before", "after", "wrapped", "list", "button", "closed"]
    assert [name for name in names if not covered(picture, web.one({"id": name}))] == ["closed"]
