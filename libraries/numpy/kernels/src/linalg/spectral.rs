//! Orthogonal decompositions and eigenvalues.

use faer::Side;
use num_complex::Complex64;

use super::background::cancellably;
use super::{Matrix, from_faer, matrix, square, to_array, to_faer};
use crate::{Array, Error, Result, guard};

const NO_EIGENVALUES: Error = Error::LinAlg("Eigenvalues did not converge");
const NO_SVD: Error = Error::LinAlg("SVD did not converge");

/// The iterations need numbers to work on.
fn finite(a: Matrix, failure: Error) -> Result<Matrix> {
    if !a.is_empty() && a.iter().all(|value| value.is_finite()) { Ok(a) } else { Err(failure) }
}

/// Q and R. Unless `full`, Q has no more columns than the matrix.
pub fn qr(array: &Array, full: bool) -> Result<[Array; 2]> {
    let a = matrix(array)?;
    guard::admit(if full { a.nrows() } else { 0 }, a.nrows() * 32)?;
    cancellably(a, move |a| {
        let qr = to_faer(a).qr();
        let (q, r) = if full { (qr.compute_Q(), qr.R()) } else { (qr.compute_thin_Q(), qr.thin_R()) };
        Ok([q.as_ref(), r].map(|factor| to_array(&from_faer(factor))))
    })
}

/// U, the singular values from the greatest down, and the transpose of V.
pub fn svd(array: &Array, full: bool) -> Result<[Array; 3]> {
    let a = finite(matrix(array)?, NO_SVD)?;
    let longest = a.nrows().max(a.ncols());
    guard::admit(if full { longest } else { 0 }, longest * 32)?;
    cancellably(a, move |a| {
        let svd = if full { to_faer(a).svd() } else { to_faer(a).thin_svd() }.map_err(|_| NO_SVD)?;
        let values = Array::vector(svd.S().column_vector().iter().copied().collect());
        Ok([to_array(&from_faer(svd.U())), values, to_array(&from_faer(svd.V().transpose()))])
    })
}

/// The rising eigenvalues and the eigenvectors of a symmetric matrix, from its lower triangle.
pub fn eigh(array: &Array) -> Result<[Array; 2]> {
    let a = finite(square(array)?, NO_EIGENVALUES)?;
    cancellably(a, move |a| {
        let eigen = to_faer(a).self_adjoint_eigen(Side::Lower).map_err(|_| NO_EIGENVALUES)?;
        Ok([Array::vector(eigen.S().column_vector().iter().copied().collect()), to_array(&from_faer(eigen.U()))])
    })
}

/// The eigenvalues, and eigenvectors of any length, as complex numbers.
pub fn eig(array: &Array) -> Result<[Array; 2]> {
    let a = finite(square(array)?, Error::LinAlg("Array must not contain infs or NaNs"))?;
    cancellably(a, move |a| {
        let (eigen, n) = (to_faer(a).eigen().map_err(|_| NO_EIGENVALUES)?, a.nrows());
        let vectors: Vec<Complex64> = (0..n * n).map(|place| eigen.U()[(place / n, place % n)]).collect();
        Ok([Array::vector(eigen.S().column_vector().iter().copied().collect()), Array::from_vec(vectors, &[n, n])])
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_close, square, table, values};

    #[test]
    fn q_times_r_is_the_matrix() {
        let [q, r] = qr(&table().transpose(), false).unwrap();
        assert_close(&values(crate::linalg::matmul(&q, &r)), &[0.0, 3.0, 1.0, 4.0, 2.0, 5.0]);
    }

    #[test]
    fn singular_values_fall() {
        let [_, singular, _] = svd(&square([[0.0, 2.0], [-3.0, 0.0]]), false).unwrap();
        assert_close(&values(Ok(singular)), &[3.0, 2.0]);
    }

    #[test]
    fn symmetric_eigenvalues_come_from_the_lower_triangle() {
        let [eigenvalues, _] = eigh(&square([[2.0, 99.0], [1.0, 2.0]])).unwrap();
        assert_close(&values(Ok(eigenvalues)), &[1.0, 3.0]);
    }
}
