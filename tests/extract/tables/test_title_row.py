import plainweb


def test_a_heading_across_all_columns_is_said_once_above_records():
    html = """<table><tr><th colspan="2">Heron</th></tr><tr><th>Built</th><td>1987</td></tr>
    <tr><th>Routes</th><td><ul><li>North</li><li>South</li></ul></td></tr></table>"""
    assert plainweb.convert(html, full=True).body == "Heron\n\n- Built: 1987\n- Routes:\n  - North\n  - South\n"
