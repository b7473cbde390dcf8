//! With the destination on the right, the result is as if the right side were evaluated first.

use crate::support::{assert_each, complex, real, sum};
use einsmith::tensor;
use ndarray::{Array1, Array2, array, s};
use num_complex::Complex64;
use std::cell::RefCell;
use std::sync::RwLock;

#[test]
fn a_destination_may_be_permuted_multiplied_or_scaled() {
    for n in [1, 3, 37] {
        let (old, beta) = (complex((n, n)), Complex64::new(0.5, 1.5));
        let square = |i, j| sum(n, |k| old[[i, k]] * old[[k, j]]);
        let [mut a, mut b, mut c, mut d, mut e] = [(); 5].map(|()| old.clone());
        tensor! {
            a[i,j] = a[j,i];
            b[i,j] += b[i,k] * b[k,j];
            c[i,j] = old[i,k] * old[k,j] + beta * conj(c[i,j]);
            d[i,j] = (d[i,j] + conj(d[j,i])) / 2;
            e[i,j] -= e[i,j] * e[k,k] + e[{0},j];
        }
        assert_each(&a, &[n, n], |(i, j)| old[[j, i]]);
        assert_each(&b, &[n, n], |(i, j)| old[[i, j]] + square(i, j));
        assert_each(&c, &[n, n], |(i, j)| square(i, j) + beta * old[[i, j]].conj());
        assert_each(&d, &[n, n], |(i, j)| (old[[i, j]] + old[[j, i]].conj()) / 2.0);
        assert_each(&e, &[n, n], |(i, j)| old[[i, j]] * (1.0 - old.diag().sum()) - old[[0, j]]);
    }
}

#[test]
fn positions_diagonals_and_scalars_read_the_old_destination() {
    let (mut c, n) = ([[1, 2], [3, 4]], 0);
    tensor! { c[i,{n}] = c[{n + 1},i] + c[i,{n}]; }
    assert_eq!(c, [[4, 2], [7, 4]]);
    tensor! { c[i,i] = c[i,j] * c[j,i]; }
    assert_eq!(c, [[30, 2], [7, 30]]);
    tensor! { c[i,j] = c[i,j] / {c[0][1]} + {c[0][0]}; }
    assert_eq!(c, [[45, 31], [33, 45]]);
}

#[test]
fn one_element_of_a_list_may_be_computed_from_another_or_from_itself() {
    let m = array![[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]];
    let (mut env, n, same) = (vec![Array2::eye(2), Array2::zeros((3, 3))], 0, 1);
    tensor! { env[n + 1][a,b] = env[n][c,d] * m[a,c] * m[b,d]; }
    assert_eq!(env[1], m.dot(&m.t()));
    tensor! { env[n + 1][a,b] -= env[same][a,c] * env[n + 1][c,b] + 1; }
    let gram = m.dot(&m.t());
    assert_eq!(env[1], &gram - gram.dot(&gram) - 1.0);
}

#[test]
fn views_and_slices_of_the_destination_may_overlap_it() {
    let (mut list, mut a) = (vec![1, 2, 3, 4], array![[1, 2], [3, 4]]);
    tensor! {
        list[1..][i] += list[..3][i];
        a[i,j] = a.t()[i,j] * 10;
        a.row_mut(1)[i] = a.slice(s![..;-1, 1])[i];
    }
    assert_eq!((list, a), (vec![1, 3, 5, 7], array![[10, 30], [40, 30]]));
}

#[test]
fn only_the_destination_may_know_that_an_extent_is_fixed() {
    let mut rows = vec![[1, 2], [3, 4]];
    tensor! { rows[i,j] = rows[..][j,i]; }
    assert_eq!(rows, [[1, 3], [2, 4]]);
}

#[test]
fn a_real_part_of_a_struct_may_be_read_while_a_complex_part_is_written() {
    let mut list = [([1.0, 2.0], [Complex64::I; 2])];
    tensor! { list[0].1[i] += list[0].0[i]; }
    assert_eq!(list[0].1, [Complex64::new(1.0, 1.0), Complex64::new(2.0, 1.0)]);
}

struct State {
    step: f64,
    matrix: Array2<f64>,
    vector: Array1<f64>,
    history: Vec<Array1<f64>>,
    workspace: einsmith::Workspace,
}

impl State {
    fn latest(&self) -> &Array1<f64> {
        &self.vector
    }

    fn advance(&mut self) {
        tensor! {
            self.history[0][i] = self.vector[i];
            #[workspace(&mut self.workspace)]
            self.vector[i] += self.step * self.matrix[i,j] * self.vector[j];
            self.history[1][i] = self.latest()[i] - self.history[0][i];
            self.step = self.step * self.history[1][i] * self.vector[i];
        }
    }
}

#[test]
fn a_method_may_write_its_fields_from_one_another() {
    let (matrix, vector, history) = (array![[0.0, 2.0], [4.0, 0.0]], array![1.0, 3.0], vec![real(2); 2]);
    let mut state = State { step: 0.5, matrix, vector, history, workspace: einsmith::Workspace::new() };
    state.advance();
    assert_eq!((state.vector, state.step), (array![4.0, 5.0], 11.0));
    assert_eq!(state.history, [array![1.0, 3.0], array![3.0, 2.0]]);
}

#[test]
fn guards_on_the_right_end_before_the_destination_is_borrowed() {
    let (cell, lock) = (RefCell::new([[1, 2], [3, 4]]), RwLock::new(vec![1, 2]));
    tensor! {
        cell.borrow_mut()[i,j] = cell.borrow()[j,i] * {cell.borrow()[1][1]};
        lock.try_write().unwrap()[i] = cell.borrow()[i,j] * lock.read().unwrap()[j];
    }
    let mut guard = cell.borrow_mut();
    tensor! { guard[i,j] = guard[j,i]; }
    assert_eq!((*guard, lock.into_inner().unwrap()), ([[4, 8], [12, 16]], vec![28, 40]));
}

#[test]
fn a_call_on_both_sides_is_made_on_both_sides() {
    let mut rows = [[1, 2], [3, 4]];
    let mut places = 0..2;
    tensor! { rows[places.next().unwrap()][i] += 10 * rows[places.next().unwrap()][i]; }
    assert_eq!(rows, [[1, 2], [13, 24]]);
}

#[test]
fn a_reference_and_what_it_points_to_are_one_destination() {
    fn transpose(a: &mut [[i32; 2]; 2]) {
        tensor! { (*a)[i,j] = a[j,i]; }
    }
    let mut a = [[1, 2], [3, 4]];
    transpose(&mut a);
    assert_eq!(a, [[1, 3], [2, 4]]);
}
