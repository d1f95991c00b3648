//! Elimination: solutions, determinants and the Cholesky factor.

use faer::linalg::solvers::Solve;
use ndarray::s;

use super::background::cancellably;
use super::{Matrix, from_faer, matrix, square, to_array, to_faer};
use crate::guard::Pace;
use crate::{Array, Error, Result};

const SMALL: usize = 64;

/// Turns the matrix into its factors L and U, and gives the row that each row changed places with.
fn factor(a: &mut Matrix) -> Result<Vec<usize>> {
    let (n, mut swaps, mut pace) = (a.nrows(), Vec::new(), Pace::default());
    for j in 0..n {
        let mut column = a.column(j).to_vec();
        for i in 1..n {
            let row = a.slice(s![i, ..i.min(j)]);
            column[i] -= super::dot(row.as_slice().unwrap_or_default(), &column[..i.min(j)]);
        }
        let best = (j..n).fold(j, |best, i| if column[i].abs() > column[best].abs() { i } else { best });
        a.column_mut(j).iter_mut().zip(column).for_each(|(to, from)| *to = from);
        (0..n).for_each(|k| a.swap([j, k], [best, k]));
        swaps.push(best);
        if a[[j, j]] != 0.0 {
            let reciprocal = a[[j, j]].recip();
            a.slice_mut(s![j + 1.., j]).mapv_inplace(|value| value * reciprocal);
        }
        pace.step(n * j)?;
    }
    Ok(swaps)
}

/// Numbers whose product is the determinant.
pub fn pivots(array: &Array) -> Result<Array> {
    let mut a = square(array)?;
    let swaps = factor(&mut a)?;
    Ok(Array::vector(swaps.iter().enumerate().map(|(j, &row)| if row == j { a[[j, j]] } else { -a[[j, j]] }).collect()))
}

/// The matrix `x` for which `left` times `x` is `right`.
pub fn solve(left: &Array, right: &Array) -> Result<Array> {
    let (mut a, mut x) = (square(left)?, matrix(right)?);
    let (n, singular) = (a.nrows(), Err(Error::LinAlg("Singular matrix")));
    if x.nrows() != n {
        return Error::value(format!(
            "solve: Input operand 1 has a mismatch in its core dimension 0, with gufunc signature (m,m),(m,n)->(m,n) (size {} is different from {n})",
            x.nrows()
        ));
    }
    if n > SMALL {
        return cancellably(a, move |a| {
            let lu = to_faer(a).partial_piv_lu();
            let is_singular = (0..n).any(|j| lu.U()[(j, j)] == 0.0);
            if is_singular { singular } else { Ok(to_array(&from_faer(lu.solve(to_faer(&x)).as_ref()))) }
        });
    }
    let swaps = factor(&mut a)?;
    if a.diag().iter().any(|&pivot| pivot == 0.0) {
        return singular;
    }
    let (is_vector, mut pace) = (x.ncols() == 1, Pace::default());
    for mut x in x.columns_mut() {
        swaps.iter().enumerate().for_each(|(j, &row)| x.swap(j, row));
        for j in 0..n {
            (j + 1..n).for_each(|i| x[i] -= x[j] * a[[i, j]]);
        }
        for j in (0..n).rev() {
            // BLAS divides for one vector, and multiplies by the reciprocal for several.
            x[j] = if is_vector { x[j] / a[[j, j]] } else { x[j] * a[[j, j]].recip() };
            (0..j).for_each(|i| x[i] -= x[j] * a[[i, j]]);
        }
        pace.step(n * n)?;
    }
    Ok(to_array(&x))
}

/// The lower factor, from the lower triangle.
pub fn cholesky(array: &Array) -> Result<Array> {
    let (mut a, mut pace) = (square(array)?, Pace::default());
    for j in 0..a.nrows() {
        let known = a.slice(s![j, ..j]).to_vec();
        let root = (a[[j, j]] - super::dot(&known, &known)).sqrt();
        if root.is_nan() || root == 0.0 {
            return Err(Error::LinAlg("Matrix is not positive definite"));
        }
        a.slice_mut(s![j, j..]).fill(0.0);
        a[[j, j]] = root;
        for i in j + 1..a.nrows() {
            a[[i, j]] =
                (a[[i, j]] - super::dot(a.slice(s![i, ..j]).as_slice().unwrap_or_default(), &known)) * root.recip();
        }
        pace.step(a.nrows() * j)?;
    }
    Ok(to_array(&a))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_close, square, values};

    #[test]
    fn a_zero_on_the_diagonal_is_pivoted_away() {
        let solution = solve(&square([[0.0, 2.0], [4.0, 1.0]]), &Array::from_vec(vec![6.0, 11.0], &[2, 1]));
        assert_close(&values(solution), &[2.0, 3.0]);
    }

    #[test]
    fn a_singular_matrix_is_refused() {
        let matrix = square([[1.0, 2.0], [2.0, 4.0]]);
        assert!(matches!(solve(&matrix, &matrix), Err(Error::LinAlg(_))));
    }

    #[test]
    fn the_pivots_multiply_to_the_determinant() {
        assert_close(&[values::<f64>(pivots(&square([[1.0, 2.0], [3.0, 4.0]]))).iter().product()], &[-2.0]);
    }

    #[test]
    fn the_cholesky_factor_is_lower_triangular() {
        assert_close(&values(cholesky(&square([[4.0, 2.0], [2.0, 10.0]]))), &[2.0, 0.0, 1.0, 3.0]);
    }
}
