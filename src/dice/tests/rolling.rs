//! Rolls with given faces: their text, their record and their faults.

use serde_json::json;

use super::{roller, strict};
use crate::dice::{CustomDie, ErrorKind, Face, FaceShape, Roll};

fn roll(typed: &str, faces: &[u32]) -> Roll {
    roller().parse(typed).unwrap().roll_faces(faces).unwrap()
}

#[test]
fn the_text_shows_every_die() {
    for (typed, faces, text) in [
        ("3d6kh1!", &[2, 6, 3, 4][..], "3d6!kh1: (2), 6!, (3), (4) = 6"),
        ("3d8!!kh2", &[8, 2, 5, 6], "3d8!!kh2: 8!+2, (5), 6 = 16"),
        ("1d4+3d6!!", &[3, 6, 6, 1, 2, 6, 5], "1d4+3d6!!: [3]+[6!+6!+1, 2, 6!+5] = 29"),
        ("3d8!kh2", &[8, 2, 5, 6], "3d8!kh2: 8!, (2), (5), 6 = 14"),
        ("1d12+3>=10", &[8], "{1d12+3}>=10: [8] [11✓] = 1"),
        ("1d8ro1", &[1, 1], "1d8ro1: (1r), 1 = 1"),
        ("5d1", &[1; 5], "5d1: 1, 1, 1, 1, 1 = 5"),
        ("1d8!3", &[8], "1d8!3: 8 = 8"),
        ("1d8 # wake up @here", &[3], "1d8: 3 = 3"),
        ("2d6min2+1d20cs*2", &[1, 4, 20], "2d6min2+1d20cs*2: [1→2, 4]+[20 crit]*2 = 46"),
        ("repeat(1d6, 2), 7, \"é\\n\"", &[1, 2], "repeat(1d6, 2): [1] [2] = 1, 2; 7 = 7; \"é\\n\" = é "),
    ] {
        assert_eq!(roll(typed, faces).text(), text);
    }
}

#[test]
fn the_record_leaves_out_what_is_empty() {
    let expected = json!({
        "totals": [1], "text": "2d6r1!!>=6(2)>=6look[1:hot]: (1r), 6!+2✓, 3 = 1", "rounding": "floor",
        "canonical": "2d6r1!!>=6(2)>=6look[1:hot]", "outputs": [1], "faces": [1, 6, 2, 3], "sides": [6, 6, 6, 6],
        "dice": [
            {"value": 1, "sides": 6, "draw": 0, "rerolled": true, "look": "hot"},
            {"value": 8, "sides": 6, "draw": 1, "rolls": [6, 2], "origin": "reroll", "exploded": true, "success": true},
            {"value": 3, "sides": 6, "draw": 3},
        ],
        "nodes": [{"statement": 1, "span": [0, 27], "value": 1, "dice": [0, 3]}],
        "comments": [{"statement": 1, "text": "fire"}],
    });
    let pool = strict().parse("2d6r1!!>=6(2)>=6look[1:hot][fire]").unwrap();
    assert_eq!(json!(pool.roll_faces(&[1, 6, 2, 3]).unwrap()), expected);
}

#[test]
fn nodes_keep_what_the_dice_do_not_show() {
    for (typed, faces, field, expected) in [
        ("3d{sky}", &[3, 1, 3][..], "tally", json!([["star", 2], ["sun", 1]])),
        ("[1,2,1,3,3,2,2]o", &[], "occurrences", json!([[2, 3], [3, 2], [1, 2]])),
        ("[9,1,1]g10", &[], "groups", json!([[9, 1]])),
        ("4S[>1]{1}[9]{2}[4]{3}", &[], "cases", json!([0, 2])),
        ("2Lu[a,b,c]", &[2, 2], "positions", json!([1, 2])),
        ("\"é\", 1d6", &[1], "span", json!([5, 8])),
    ] {
        assert_eq!(json!(roll(typed, faces).record().nodes.last().unwrap())[field], expected, "{typed}");
    }
    assert_eq!(roll("1d8, 1d6, m[1,2]kh1", &[5, 3]).totals().collect::<Vec<_>>(), [None, None, Some(5)]);
    assert_eq!(roll("13d1g2", &[1; 13]).notices()[0].code, "greedy-groups");
}

#[test]
fn a_roll_error_points_into_the_canonical_form() {
    for (typed, faces, position) in [
        ("d6 + 1/(d2-1)", &[1, 1][..], 4),
        ("3d(2-2)", &[], 0),
        ("1 + 2^53", &[], 2),
        ("\"é\", 1+$1", &[], 7),
        ("1d6, $1[1]", &[1], 5),
        ("1d{sky}, 1d6, b[1,2]", &[1, 1], 14),
        ("(1+2)Lu[a,b]", &[], 0),
        ("1+1d6", &[7], 2),
        ("1+1d6", &[], 2),
        ("1d6", &[1, 1], 0),
    ] {
        let error = strict().parse(typed).unwrap().roll_faces(faces).unwrap_err();
        assert_eq!((error.kind(), error.position()), (ErrorKind::Roll, position), "{typed}");
    }
}

#[test]
fn a_colour_alone_does_not_make_a_face() {
    let red = Face { colour: Some("#ff0000".into()), ..Face::new("red", "Red") };
    let with_blank = |face| CustomDie::new("fate", [Face::new("blank", "Blank"), face]);
    assert!(with_blank(red.clone()).unwrap_err().message().contains("add a shape or an image"));
    assert!(with_blank(Face { shape: Some(FaceShape::Star), ..red }).is_ok());
    assert!(with_blank(Face::new("blank", "Blank")).is_ok());
    assert!(with_blank(Face::new("blank", "Other")).is_err());
    assert!(with_blank(Face { value: Some(1), ..Face::new("one", "One") }).is_err());
}
