//! Stencils, meshes and 3x3 matrices.

use crate::{Loops, flat, flat_mut, race};
use anyhow::Result;
use einsmith::tensor;
use harness::data::Data;
use harness::{Bench, Table};
use ndarray::Array3;
use std::array::from_fn;
use std::hint::black_box;

type Vector = [f64; 3];
type Matrix = [Vector; 3];

pub fn measure(bench: &Bench) -> Result<Table> {
    let (mut loops, mut data) =
        (Loops::new(bench, "Indices and small matrices, against plain loops"), Data::unaligned());
    stencil(&mut loops, &mut data)?;
    mesh(&mut loops, &mut data)?;
    matrices(&mut loops, &mut data)?;
    Ok(loops.table)
}

/// The loop peels both ends off each row, so that the rest is vectorised.
fn stencil(loops: &mut Loops, data: &mut Data) -> Result<()> {
    for n in black_box([64, 150]) {
        let u: Array3<f64> = data.random((n, n, n));
        race!(loops, &format!("periodic seven-point stencil, {n}x{n}x{n}"), lap = data.zeros::<f64, _>((n, n, n)),
            { lap[x,y,z] = u[wrap(x-1),y,z] + u[wrap(x+1),y,z] + u[x,wrap(y-1),z] + u[x,wrap(y+1),z] + u[x,y,wrap(z-1)] + u[x,y,wrap(z+1)] - 6 * u[x,y,z] },
            for (row, lap) in flat_mut(lap).chunks_exact_mut(n).enumerate() {
                let (x, y, line) = (row / n, row % n, |x: usize, y: usize| &flat(&u)[(x % n * n + y % n) * n..][..n]);
                let (w, e, s, north, c) = (line(x + n - 1, y), line(x + 1, y), line(x, y + n - 1), line(x, y + 1), line(x, y));
                let at = |z: usize, down: f64, up: f64| w[z] + e[z] + s[z] + north[z] + down + up - 6.0 * c[z];
                (lap[0], lap[n - 1]) = (at(0, c[n - 1], c[1]), at(n - 1, c[n - 2], c[0]));
                (1..n - 1).for_each(|z| lap[z] = at(z, c[z - 1], c[z + 1]));
            }
        );
    }
    Ok(())
}

fn mesh(loops: &mut Loops, data: &mut Data) -> Result<()> {
    let (side, points) = (48, 49);
    let corner =
        |e: u32, a: u32| ((e / side / side + a / 4) * points + e / side % side + a / 2 % 2) * points + e % side + a % 2;
    let conn: Vec<[u32; 8]> = (0..side.pow(3)).map(|e| from_fn(|a| corner(e, a as u32))).collect();
    let x: Vec<Vector> = (0..points.pow(3)).map(|_| data.value()).collect();
    let local: Vec<[Vector; 8]> = conn.iter().map(|_| data.value()).collect();
    race!(loops, "gather, 48x48x48 hexahedra", out = local.clone(),
        { out[e,a,d] = x[conn[e,a], d] },
        for (out, nodes) in out.iter_mut().zip(&conn) {
            out.iter_mut().zip(nodes).for_each(|(out, &node)| *out = x[node as usize]);
        }
    );
    loops.race(
        "scatter, 48x48x48 hexahedra",
        x.clone(),
        None,
        |force| {
            force.fill([0.0; 3]);
            tensor! { force[conn[e,a], d] += local[e,a,d]; }
        },
        |force| {
            force.fill([0.0; 3]);
            for (local, &node) in local.as_flattened().iter().zip(conn.as_flattened()) {
                force[node as usize].iter_mut().zip(local).for_each(|(force, local)| *force += local);
            }
        },
    )
}

#[inline(always)]
fn cross(a: &Vector, b: &Vector) -> Vector {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

#[inline(always)]
fn dot(a: &Vector, b: &Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn matrices(loops: &mut Loops, data: &mut Data) -> Result<()> {
    let n = 4096;
    let well_conditioned = |f: Matrix| from_fn(|i| from_fn(|j| f[i][j] + if i == j { 4.0 } else { 0.0 }));
    let f: Vec<Matrix> = (0..n).map(|_| well_conditioned(data.value())).collect();
    let [a, b]: [Vec<Vector>; 2] = from_fn(|_| (0..n).map(|_| data.value()).collect());
    race!(loops, "3x3 inverses, n = 4,096", out = f.clone(),
        { out[n,i,j] = inv[i; j](f[n,i,j]) },
        for (out, [x, y, z]) in out.iter_mut().zip(&f) {
            let (p, q, r) = (cross(y, z), cross(z, x), cross(x, y));
            let scale = 1.0 / dot(x, &p);
            *out = from_fn(|i| [p[i] * scale, q[i] * scale, r[i] * scale]);
        }
    );
    race!(loops, "3x3 determinants, n = 4,096", out = vec![0.0; n],
        { out[n] = det[i; j](f[n,i,j]) },
        out.iter_mut().zip(&f).for_each(|(out, [x, y, z])| *out = dot(x, &cross(y, z)))
    );
    race!(loops, "cross products, n = 4,096", out = a.clone(),
        { out[n,i] = #epsilon[i,j,k] * a[n,j] * b[n,k] },
        out.iter_mut().zip(&a).zip(&b).for_each(|((out, a), b)| *out = cross(a, b))
    );
    Ok(())
}
