//! Covers as solvers print them.

use knights_board::Board;
use knights_notation::{Hints, read};

use crate::{COVER, all_read_as, on};

#[test]
fn a_cover_is_read_from_a_solver() {
    let each = |line: fn(usize, &str, u8) -> String| -> String {
        let board = Board::new(4, 5);
        let signs = COVER.replace('\n', "");
        let lines = signs
            .bytes()
            .enumerate()
            .map(|(at, sign)| line(at, &board.name(board.square(at)), u8::from(sign == b'N')));
        lines.collect()
    };
    let listed = each(|_, name, value| format!("x_{name} {value}\n"));
    let rows = each(|_, name, _| format!("cover_{name} 1\n"));
    let whole = [
        format!("# Objective value = 4\n{listed}"),
        format!("Model status\nOptimal\n\n# Primal solution values\nFeasible\nObjective 4\n# Columns 20\n{listed}# Rows 20\n{rows}\n# Dual solution values\nNone\n"),
        each(|_, name, value| format!("x_{name} {}\n", ["-1.2e-11", "0.99999999"][usize::from(value)])),
        each(|at, name, value| format!("<variable name=\"x_{name}\" index=\"{at}\" value=\"{value}\"/>\n")),
        each(|at, name, value| format!("{:6} x_{name}    *   {value}    0    1\n", at + 1)),
        each(|at, name, value| format!("{at:6}   0   1   {value}   Integer   x_{name}\n")),
        each(|_, name, value| format!("{name} {value}\n")),
        each(|at, _, value| format!("x[{},{}] = {value}.0\n", at / 5, at % 5)),
        each(|at, _, value| format!("x_{}_{} {value}\n", at / 5, at % 5)),
        each(|at, _, value| format!("{} {} {value}\n", at / 5 + 1, at % 5 + 1)),
        format!("o 6\no 4\ns OPTIMUM FOUND\nv {}", each(|_, name, value| format!("{}x_{name} ", ["-", ""][usize::from(value)]))),
        "[[0. 0. 0. 0. 0.]\n [0. 1. 1. 0. 0.]\n [0. 1. 1. 0. 0.]\n [0. 0. 0. 0. 0.]]".into(),
        format!("{COVER}Knights: b3 c3 b2 c2\n"),
        "['.....', '.NN..', '.NN..', '.....']".into(),
        "[[False, False, False, False, False], [False, True, True, False, False],\n [False, True, True, False, False], [False, False, False, False, False]]".into(),
        "4\n_____\n_NN__\n_NN__\n_____\n".into(),
    ];
    all_read_as(COVER, &Hints::default(), &whole);
    let sparse = [
        "solution status: optimal solution found\nobjective value: 4\nx_b3 1 \t(obj:1)\nx_c3 1 \t(obj:1)\nx_b2 1 \t(obj:1)\nx_c2 1 \t(obj:1)\n".into(),
        "Optimal - objective value 4.00000000\n  6 x_b3  1  1\n  7 x_c3  1  1\n 11 x_b2  1  1\n 12 x_c2  1  1\n".into(),
        "knights = {7, 8, 12, 13};".into(),
        "{\"SolutionInfo\": {\"Status\": 2}, \"Vars\": [\n".to_owned()
            + &["b3", "c3", "b2", "c2"].map(|name| format!("{{\n\"VarName\": \"x_{name}\",\n\"X\": 1}}")).join(",")
            + "]}",
        format!("v {}0", each(|at, _, value| format!("{}{} ", ["-", ""][usize::from(value)], at + 1))),
        format!("x = [{}];", each(|_, _, value| format!("{value}, "))),
    ];
    all_read_as(COVER, &on(4, 5), &sparse);
    for (text, cause) in [
        (
            listed.replace("x_b3 1", "x_b3 0.5"),
            "line 7 does not give x_b3",
        ),
        (
            listed.replace("x_b3 1", "x_b3;0,5"),
            "line 7 does not give x_b3",
        ),
        ("b3 1\nc3 0\nb2 2\nc2 1".into(), "line 3 does not give b2"),
        (listed.repeat(2), "line 21 gives x_a4 again"),
        (sparse[1].clone(), "--board"),
    ] {
        let refusal = read(text.as_bytes(), &Hints::default()).unwrap_err();
        assert!(refusal.to_string().contains(cause), "{refusal}");
    }
}
