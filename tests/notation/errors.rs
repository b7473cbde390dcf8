//! Run-time checks: what they say, where they point, and that nothing is written first.

use crate::support::real;
use einsmith::{Error, tensor, try_tensor};
use ndarray::{Array1, ArrayD, array};
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

fn message<V>(outcome: Result<V, Error>) -> String {
    outcome.err().expect("the statement must be refused").to_string()
}

#[test]
fn a_panic_has_the_message_and_the_line_of_its_statement() {
    thread_local!(static PLACE: Cell<Option<(bool, u32)>> = const { Cell::new(None) });
    let earlier = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        PLACE.set(info.location().map(|place| (place.file() == file!(), place.line())));
        earlier(info);
    }));
    let (a, b, mut c) = (real((2, 3)), real((4, 2)), real((2, 2)));
    let line = line!() + 4;
    let payload = panic::catch_unwind(AssertUnwindSafe(|| {
        tensor! {
            c[i,j] = 1;
            c[i,j] = 5 * c[i,j]
                + a[i,k] * b[k,j];
        }
    }));
    let text = payload.unwrap_err().downcast::<String>().unwrap();
    assert_eq!(*text, "label `k` has extent 3 in `a` (axis 1) but 4 in `b` (axis 0)");
    assert_eq!(PLACE.get(), Some((true, line)));
    assert_eq!(c, array![[1.0, 1.0], [1.0, 1.0]]);
}

#[test]
fn the_right_side_is_named_in_source_order_and_then_the_destination() {
    let (a, mut list, n) = (real((2, 3)), vec![real(2), real(3)], 0);
    assert_eq!(message(try_tensor!(a[k,k])), "label `k` has extent 2 in `a` (axis 0) but 3 in `a` (axis 1)");
    assert_eq!(
        message(try_tensor!(list[n + 1][i] = a.t()[{0},i])),
        "label `i` has extent 2 in `a.t()` (axis 1) but 3 in `list[n + 1]` (axis 0)"
    );
    assert_eq!(
        message(try_tensor!(list[1][-1] = list[n][-1])),
        "label `-1` has extent 2 in `list[n]` (axis 0) but 3 in `list[1]` (axis 0)"
    );
    assert_eq!(
        message(try_tensor!([λ] = [1.0; 4][λ] + a[{1},λ])),
        "label `λ` has extent 4 in `[1.0; 4]` (axis 0) but 3 in `a` (axis 1)"
    );
    assert_eq!(
        message(try_tensor!([i]: [f64; 5] = list[0][i])),
        "label `i` has extent 2 in `list[0]` (axis 0) but 5 in `the result` (axis 0)"
    );
}

#[test]
fn ranks_and_positions_are_checked() {
    let (mut any, mut fixed, n) = (ArrayD::<f64>::zeros(vec![2, 2]), [[0.0; 2]; 3], 2);
    assert_eq!(message(try_tensor!([i] = any[i])), "`any` has rank 2 but is given 1 label");
    assert_eq!(message(try_tensor!(any[i,j,k] = 1)), "`any` has rank 2 but is given 3 labels");
    assert_eq!(
        message(try_tensor!([i] = any[i,{n}])),
        "position 2 is out of range in `any` (axis 1), whose extent is 2"
    );
    assert_eq!(
        message(try_tensor!(fixed[{usize::MAX},j] = fixed[{0},j])),
        format!("position {} is out of range in `fixed` (axis 0), whose extent is 3", usize::MAX)
    );
}

#[test]
fn no_term_is_written_before_the_last_is_checked() {
    let (good, bad, empty, mut c) = (real(3), real(4), real((0, 3)), real(3));
    let old = c.clone();
    assert!(try_tensor!(c[i] = 2 * c[i] + good[i] + bad[i]).is_err());
    assert!(try_tensor!(c[i] += good[i] + good[{ 3 }]).is_err());
    assert!(try_tensor!(c[i] = c.view()[i] + good[i] * (good[j] + bad[j]) * good[j]).is_err());
    assert!(try_tensor!(c[i] = empty[k,i] * empty[k,j] * bad[j]).is_err(), "an empty term is checked too");
    assert!(try_tensor!(c[i] = bad[i]).is_err(), "a destination is never resized");
    assert_eq!(c, old);
}

#[test]
fn a_result_too_large_to_address_is_refused() {
    let one = array![1.0];
    let long = one.broadcast(1 << (usize::BITS / 2)).unwrap();
    assert_eq!(message(try_tensor!([i, j] = long[i] * long[j])), "the result would take more than `isize::MAX` bytes");
}

#[test]
fn try_tensor_gives_what_tensor_would() -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    let (v, mut c, mut total) = (array![1.0, 2.0], Array1::zeros(2), 1.0);
    let () = try_tensor!(c[i] += 3 * v[i];)?;
    (try_tensor! { #[serial] total -= c[i] * v[i] })?;
    assert_eq!((try_tensor!([i] = c[i] + total)?, try_tensor!(v[i] * v[i])?), (array![-11.0, -8.0], 5.0));
    Ok(())
}

#[test]
fn braces_and_quotes_in_an_operand_reach_the_message_as_text() {
    let pick = |_: &str| vec![1.0];
    assert_eq!(
        message(try_tensor!(pick("{}\\")[i] * [1.0; 2][i])),
        r#"label `i` has extent 1 in `pick("{}\\")` (axis 0) but 2 in `[1.0; 2]` (axis 0)"#
    );
}
