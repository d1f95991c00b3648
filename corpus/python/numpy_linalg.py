#### products
import numpy as np

a, b, v = np.array([[1, 2], [3, 4]]), np.array([[0.5, 1], [2, -1]]), np.array([1, 2])
print(
    repr(
        (
            a @ a,
            a @ b,
            a @ v,
            v @ a,
            v @ v,
            a.dot(v),
            np.inner(v, v),
            np.outer(v, v),
            np.vdot(a, a),
            np.kron(a, [1, 10]),
            np.dot(2, v),
        )
    )
)
try:
    a @ np.ones(3)
except Exception as error:
    print(type(error).__name__, error)
try:
    np.dot(a, np.ones((3, 2)))
except Exception as error:
    print(type(error).__name__, error)

#### stacks of products
import numpy as np

a = np.arange(12).reshape(2, 2, 3)
print(
    a @ a.transpose(0, 2, 1),
    np.tensordot(a, a, ([0, 1], [0, 1])),
    np.dot(a, np.ones((2, 3, 1))).shape,
    np.linalg.multi_dot([a[0], a[1].T, a[0]]),
)

#### cross products
import numpy as np

print(np.cross([1, 0, 0], [0, 1, 0]), np.cross([[1, 2, 3], [4, 5, 6]], [0.5, 1, 0]), np.cross([1, 2], [3, 4]))

#### einsum
import numpy as np

a, b = np.arange(6).reshape(2, 3), np.arange(9).reshape(3, 3)
print(
    np.einsum("ij,jk->ik", a, b),
    np.einsum("ii", b),
    np.einsum("ii->i", b),
    np.einsum("ij->", a),
    np.einsum("ji", a),
    np.einsum("ij,ij->i", a, a),
    np.einsum("i,j", a[0], a[1]),
    np.einsum("...j,j", a, b[1]),
    np.einsum("ni,ij,nj->n", a, b, a),
)

#### solving
import numpy as np

a = np.array([[3, 2, -1], [2, -2, 4], [-1, 0.5, -1]])
print(
    np.linalg.solve(a, [1, -2, 0]),
    np.linalg.solve([[2, 1], [1, 3]], [[3, 1], [5, 0]]),
    np.linalg.solve([[1j, 1], [1, 2]], [1, 3]),
)
try:
    np.linalg.solve([[1, 2], [2, 4]], [1, 2])
except Exception as error:
    print(type(error).__name__, error)

#### inverses
import numpy as np

a = np.array([[1, 2], [3, 4]])
print(
    np.linalg.inv(a),
    np.linalg.inv(a).tolist(),
    a @ np.linalg.inv(a),
    np.linalg.inv([a, a.T]),
    np.linalg.pinv([[1, 2], [3, 4], [5, 8.5]]),
    np.linalg.inv(a.astype("f4")).dtype,
)
try:
    np.linalg.inv(np.ones((2, 3)))
except Exception as error:
    print(type(error).__name__, error)

#### determinants
import numpy as np

print(
    np.linalg.det([[1, 2], [3, 4]]),
    np.linalg.det([[6, 1, 1], [4, -2, 5], [2, 8, 7]]),
    np.linalg.det([[1, 2], [2, 4]]),
    np.linalg.det(np.eye(3) * 2),
    np.linalg.slogdet([[4, 7], [2, 6]]),
    np.linalg.det([[1j, 2], [3, 4]]).round(9),
)

#### norms
import numpy as np

v, m = np.array([3, -4]), np.array([[1, -2], [3, 4]])
print(
    [np.linalg.norm(v, p) for p in (None, 1, np.inf, 0, 3)],
    [np.linalg.norm(m, p).round(9) for p in ("fro", 1, 2, np.inf, "nuc")],
    np.linalg.norm(m, axis=1, keepdims=True),
)

#### rank, powers and condition
import numpy as np

m = np.arange(9).reshape(3, 3)
print(
    np.linalg.matrix_rank(m),
    np.linalg.matrix_power([[1, 1], [1, 0]], 10),
    np.linalg.matrix_power([[2, 0], [0, 4]], -1),
    round(np.linalg.cond([[1, 2], [3, 4]]), 8),
)

#### least squares
import numpy as np

x = np.c_[np.ones(4), [0, 1, 2, 3]]
print(np.linalg.lstsq(x, [-1, 0.2, 0.9, 2.1], rcond=None), np.linalg.lstsq([[1, 1]], [2]))

#### eigenvalues of two by two
import numpy as np

for m in (
    [[4, 2], [1, 3]],
    [[2, 1], [1, 2]],
    [[1, 2], [3, 4]],
    [[0, -1], [1, 0]],
    [[2, 0], [0, 3]],
    [[2, 0], [1, 3]],
    [[1, 5], [0, 2]],
    [[1, -3], [2, 2]],
):
    print(*np.linalg.eig(m))

#### eigenvalues of larger matrices
import numpy as np

rng = np.random.default_rng(1)
for n in (3, 3, 4, 5, 6):
    print(*np.linalg.eig(rng.integers(-9, 10, (n, n))))

#### symmetric eigenvalues
import numpy as np

rng = np.random.default_rng(2)
for n in (1, 2, 2, 3, 3, 4, 6):
    m = rng.normal(size=(n, n))
    print(*np.linalg.eigh(m + m.T))
print(np.linalg.eigh([[2, 1], [1, 2]]), np.linalg.eigvalsh([[2, -1j], [1j, 2]]))

#### singular values
import numpy as np

rng = np.random.default_rng(3)
for shape in ((2, 2), (3, 2), (2, 3), (3, 3), (6, 3), (2, 5), (4, 5), (5, 5), (3, 1)):
    print(*np.linalg.svd(rng.normal(size=shape), full_matrices=shape[0] < 4))

#### QR and Cholesky
import numpy as np

print(
    *np.linalg.qr([[12, -51, 4], [6, 167, -68], [-4, 24, -41]]),
    *np.linalg.qr([[1, 2], [3, 4], [5, 6]]),
    np.linalg.cholesky([[4, 2], [2, 3]]),
)
try:
    np.linalg.cholesky([[1, 2], [2, 1]])
except Exception as error:
    print(type(error).__name__, error)

#### large decompositions reconstruct
import numpy as np

m = np.random.default_rng(0).normal(size=(30, 30))
(u, s, vh), (q, r), (w, v), (h, z) = np.linalg.svd(m), np.linalg.qr(m), np.linalg.eig(m), np.linalg.eigh(m + m.T)
print(
    np.allclose(u * s @ vh, m),
    np.allclose(q @ r, m),
    np.allclose(m @ v, v * w),
    np.allclose(z * h @ z.T, m + m.T),
    s[:3],
    h[:3],
)

#### complex decompositions reconstruct
import numpy as np

m = np.random.default_rng(0).normal(size=(4, 8)).view(complex)
h = m @ m.conj().T
(u, s, vh), (q, r), (w, v), (e, z), c = (
    np.linalg.svd(m),
    np.linalg.qr(m),
    np.linalg.eig(m),
    np.linalg.eigh(h),
    np.linalg.cholesky(h),
)
print(
    np.allclose(u * s @ vh, m),
    np.allclose(q @ r, m),
    np.allclose(m @ v, v * w),
    np.allclose(h @ z, z * e),
    np.allclose(c @ c.conj().T, h),
    s,
    np.sort(w),
)
