//! Drawings of boards with holes.

use knights_notation::read_holes;

#[test]
fn holes_may_be_drawn_as_in_a_puzzle() {
    let expected = read_holes(b"#...\n..#.\n...#\n");
    for text in [
        "  0 0 0\n0 0   0\n1 0 0\n",
        "-000\n00-0\n100-\n",
        " 000\n00 0\n000\n",
        ",0,0,0\r\n0,0,,0\r\n1,0,0,\r\n",
        "  0 0 0,\n0 0   0,\n1 0 0,\n",
        "\"-000\"\n\"00-0\"\n\"100-\"\n",
    ] {
        assert_eq!(read_holes(text.as_bytes()), expected, "{text}");
    }
    assert_eq!(read_holes(b"000\n0-0\n000"), read_holes(b"...\n.#.\n..."));
    // Either sign could be the hole.
    for text in [
        "0111\n1101\n1110\n",
        "000\n010\n000\n",
        ".000\n00.0\n000.\n",
        "#---\n--#-\n---#\n",
    ] {
        assert!(read_holes(text.as_bytes()).is_err(), "{text}");
    }
}
