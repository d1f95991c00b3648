//! Linear algebra. Large problems go to `faer`. Small ones take LAPACK's steps, which decide the last digits and the
//! signs of vectors that people see in NumPy.

mod background;
mod product;
mod solve;
mod spectral;

use ndarray::{Array2, ArrayView2};
pub(crate) use product::dot;
pub use product::matmul;
pub use solve::{cholesky, pivots, solve};
pub use spectral::{eig, eigh, qr, svd};

use crate::{Array, Error, Result, guard};

type Matrix = Array2<f64>;

/// A copy to work on, if there is room for the few more that a decomposition needs.
fn matrix(array: &Array) -> Result<Matrix> {
    guard::admit(array.size(), 8 * size_of::<f64>())?;
    let copy =
        array.dense::<f64>()?.with_view(|view| view.into_dimensionality().map(|view: ArrayView2<_>| view.to_owned()));
    copy.map_err(|_| Error::LinAlg("Array must be two-dimensional"))
}

fn square(array: &Array) -> Result<Matrix> {
    Some(matrix(array)?).filter(Matrix::is_square).ok_or(Error::LinAlg("Last 2 dimensions of the array must be square"))
}

fn to_faer(matrix: &Matrix) -> faer::Mat<f64> {
    faer::Mat::from_fn(matrix.nrows(), matrix.ncols(), |row, column| matrix[[row, column]])
}

fn from_faer(matrix: faer::MatRef<'_, f64>) -> Matrix {
    Matrix::from_shape_fn(matrix.shape(), |place| matrix[place])
}

fn to_array(matrix: &Matrix) -> Array {
    Array::from_vec(matrix.iter().copied().collect(), matrix.shape())
}
