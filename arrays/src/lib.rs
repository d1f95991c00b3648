//! N-dimensional arrays with the semantics of NumPy.
