//! Sums of several terms. The loops run over slices, with every short extent a constant.

use crate::{Loops, flat, flat_mut, race, refill};
use anyhow::Result;
use einsmith::{explain, tensor};
use harness::data::Data;
use harness::{Bench, Table};
use ndarray::{Array, Array1, Array2, Array3, Array4, Array5, Array6, s};
use std::array::from_fn;
use std::hint::black_box;

pub fn measure(bench: &Bench) -> Result<Table> {
    let (mut loops, mut data) = (Loops::new(bench, "Sums and products, against plain loops"), Data::unaligned());
    let data = &mut data;
    broadcasts(&mut loops, data)?;
    permutations(&mut loops, data)?;
    curvature(&mut loops, data)?;
    sum_factorisation(&mut loops, data)?;
    Ok(loops.table)
}

fn broadcasts(loops: &mut Loops, data: &mut Data) -> Result<()> {
    let (eo, ev): (Array1<f64>, Array1<f64>) = (data.random(20), data.random(120));
    race!(loops, "energy denominators, 20x120x20x120", d = data.zeros::<f64, _>((20, 120, 20, 120)),
        { d[i,a,j,b] = eo[i] + eo[j] - ev[a] - ev[b] },
        for (row, d) in flat_mut(d).chunks_exact_mut(120).enumerate() {
            let rest = eo[row / 2400] + eo[row % 20] - ev[row / 20 % 120];
            d.iter_mut().zip(flat(&ev)).for_each(|(d, b)| *d = rest - b);
        }
    );

    let ([p, m], h): ([Array3<f64>; 2], f64) = (from_fn(|_| data.random((238_328, 3, 3))), black_box(0.1));
    let out = data.zeros::<f64, _>((238_328, 3, 3, 3));
    let scratch = explain!(out[n,{0},i,j] = (p[n,i,j] - m[n,i,j]) / h).scratch_bytes();
    loops.race(
        "finite difference of 3x3s, n = 238,328",
        out,
        Some(scratch),
        |o| {
            refill(o);
            tensor! { o[n,{0},i,j] = (p[n,i,j] - m[n,i,j]) / h; }
        },
        |o| {
            refill(o);
            let items = flat(&p).as_chunks::<9>().0.iter().zip(flat(&m).as_chunks::<9>().0);
            for (o, (p, m)) in flat_mut(o).as_chunks_mut::<27>().0.iter_mut().zip(items) {
                (0..9).for_each(|k| o[k] = (p[k] - m[k]) / h);
            }
        },
    )?;

    let (x, s, [g, b]): (Array2<f32>, Array1<f32>, [Array1<f32>; 2]) =
        (data.random((4096, 768)), data.random(4096), from_fn(|_| data.random(768)));
    race!(loops, "scale and shift, f32, 4096x768", y = data.zeros::<f32, _>((4096, 768)),
        { y[n,d] = x[n,d] * s[n] * g[d] + b[d] },
        for ((y, x), s) in flat_mut(y).chunks_exact_mut(768).zip(flat(&x).chunks_exact(768)).zip(&s) {
            for (((y, x), g), b) in y.iter_mut().zip(x).zip(flat(&g)).zip(flat(&b)) {
                *y = x * s * g + b;
            }
        }
    );

    let (c, v) = (data.zeros::<f64, _>((1770, 1770)), data.random::<f64, _>(1770).mapv(f64::signum));
    let scratch = explain!(c[i,j] = c[i,j] * v[i]).scratch_bytes();
    loops.race(
        "rows scaled in place, 25 MB",
        c,
        Some(scratch),
        |c| {
            refill(c);
            tensor! { c[i,j] = c[i,j] * v[i]; }
        },
        |c| {
            refill(c);
            flat_mut(c).chunks_exact_mut(1770).zip(&v).for_each(|(row, v)| row.iter_mut().for_each(|c| *c *= v));
        },
    )?;

    let [w, x]: [Array1<f64>; 2] = from_fn(|_| data.random(14_000_000));
    race!(loops, "a sum of three factors, 14 million", total = ndarray::arr0(0.0f64),
        { total[] = sum[i](w[i] * w[i] * x[i]) },
        total[()] = flat(&w).iter().zip(flat(&x)).map(|(w, x)| w * w * x).sum()
    );
    Ok(())
}

fn permutations(loops: &mut Loops, data: &mut Data) -> Result<()> {
    let (c, g): (Array2<f64>, Array4<f64>) = (data.random((64, 64)), data.random((64, 64, 64, 64)));
    race!(loops, "Fock matrix, 64 orbitals", f = data.zeros::<f64, _>((64, 64)),
        { f[p,q] = c[r,s] * (2 * g[p,q,r,s] - g[p,r,q,s]) },
        tensor! { f[p,q] = 2 * c[r,s] * g[p,q,r,s] - c[r,s] * g[p,r,q,s]; }
    );

    let (o, v) = (black_box(8), black_box(28));
    let t: Array6<f64> = data.random((o, o, o, v, v, v));
    race!(loops, "nine signed permutations, 8x8x8x28x28x28", w = data.zeros::<f64, _>((o, o, o, v, v, v)),
        { w[i,j,k,a,b,c] = t[i,j,k,a,b,c] - t[j,i,k,a,b,c] - t[k,j,i,a,b,c] - t[i,j,k,b,a,c] + t[j,i,k,b,a,c] + t[k,j,i,b,a,c]
            - t[i,j,k,c,b,a] + t[j,i,k,c,b,a] + t[k,j,i,c,b,a] },
        for (block, w) in flat_mut(w).chunks_exact_mut(v * v * v).enumerate() {
            let (i, j, k) = (block / o / o, block / o % o, block % o);
            let [x, y, z] = [[i, j, k], [j, i, k], [k, j, i]].map(|[i, j, k]| &flat(&t)[((i * o + j) * o + k) * v * v * v..][..v * v * v]);
            let signed = |a: usize, b: usize, c: usize| x[(a * v + b) * v + c] - y[(a * v + b) * v + c] - z[(a * v + b) * v + c];
            for (row, w) in w.chunks_exact_mut(v).enumerate() {
                let (a, b) = (row / v, row % v);
                w.iter_mut().enumerate().for_each(|(c, w)| *w = signed(a, b, c) - signed(b, a, c) - signed(c, b, a));
            }
        }
    );

    let u: Array3<f64> = data.random((64, 64, 64));
    let [west, east, south, north, down, up, centre] =
        [[0, 1, 1], [2, 1, 1], [1, 0, 1], [1, 2, 1], [1, 1, 0], [1, 1, 2], [1, 1, 1]]
            .map(|[x, y, z]| u.slice(s![x..x + 62, y..y + 62, z..z + 62]));
    race!(loops, "Laplacian from slices, 64x64x64", lap = data.zeros::<f64, _>((62, 62, 62)),
        { lap[x,y,z] = west[x,y,z] + east[x,y,z] + south[x,y,z] + north[x,y,z] + down[x,y,z] + up[x,y,z] - 6 * centre[x,y,z] },
        for (row, lap) in flat_mut(lap).chunks_exact_mut(62).enumerate() {
            let line = |x: usize, y: usize, z: usize| &flat(&u)[((row / 62 + x) * 64 + row % 62 + y) * 64 + z..][..62];
            let (w, e, s, n, d, up, c) = (line(0, 1, 1), line(2, 1, 1), line(1, 0, 1), line(1, 2, 1), line(1, 1, 0), line(1, 1, 2), line(1, 1, 1));
            (0..62).for_each(|z| lap[z] = w[z] + e[z] + s[z] + n[z] + d[z] + up[z] - 6.0 * c[z]);
        }
    );
    Ok(())
}

type Matrix = [[f64; 3]; 3];

fn items<X: bytemuck::Pod, D: ndarray::Dimension>(array: &Array<f64, D>) -> &[X] {
    bytemuck::cast_slice(flat(array))
}

fn curvature(loops: &mut Loops, data: &mut Data) -> Result<()> {
    let n = 262_144;
    let (h, d): (Array3<f64>, Array4<f64>) = (data.random((n, 3, 3)), data.random((n, 3, 3, 3)));
    race!(loops, "Christoffel symbols, n = 262,144", c = data.zeros::<f64, _>((n, 3, 3, 3)),
        { c[n,k,i,j] = h[n,k,l] * (d[n,i,l,j] + d[n,j,l,i] - d[n,l,i,j]) / 2 },
        for ((c, h), d) in bytemuck::cast_slice_mut::<_, [Matrix; 3]>(flat_mut(c)).iter_mut().zip(items::<Matrix, _>(&h)).zip(items::<[Matrix; 3], _>(&d)) {
            for (k, i, j) in (0..27).map(|at| (at / 9, at / 3 % 3, at % 3)) {
                c[k][i][j] = (0..3).map(|l| h[k][l] * (d[i][l][j] + d[j][l][i] - d[l][i][j])).sum::<f64>() / 2.0;
            }
        }
    );

    let (c, e): (_, Array5<f64>) = (d, data.random((n, 3, 3, 3, 3)));
    race!(loops, "Ricci tensor, n = 262,144", r = data.zeros::<f64, _>((n, 3, 3)),
        { r[n,i,j] = e[n,k,k,i,j] - e[n,j,k,i,k] + c[n,k,k,l] * c[n,l,i,j] - c[n,k,j,l] * c[n,l,i,k] },
        for ((r, e), c) in bytemuck::cast_slice_mut::<_, Matrix>(flat_mut(r)).iter_mut().zip(items::<[[Matrix; 3]; 3], _>(&e)).zip(items::<[Matrix; 3], _>(&c)) {
            for (i, j) in (0..9).map(|at| (at / 3, at % 3)) {
                let quadratic = |k: usize| (0..3).map(|l| c[k][k][l] * c[l][i][j] - c[k][j][l] * c[l][i][k]).sum::<f64>();
                r[i][j] = (0..3).map(|k| e[k][k][i][j] - e[j][k][i][k] + quadratic(k)).sum();
            }
        }
    );
    Ok(())
}

type Cube = [[[f64; 4]; 4]; 4];

/// A spectral element's Laplacian: derivatives along each axis, weights, and the transposed derivatives.
fn sum_factorisation(loops: &mut Loops, data: &mut Data) -> Result<()> {
    let (elements, d, w): (Vec<Cube>, [[f64; 4]; 4], Cube) =
        ((0..10_648).map(|_| data.value()).collect(), data.value(), data.value());
    loops.race(
        "sum factorisation, 10,648 elements of 4x4x4",
        elements.clone(),
        None,
        |out| {
            for (out, u) in out.iter_mut().zip(&elements) {
                tensor! {
                    let x[i,j,k] = w[i,j,k] * (d[i,l] * u[l,j,k]);
                    let y[i,j,k] = w[i,j,k] * (d[j,l] * u[i,l,k]);
                    let z[i,j,k] = w[i,j,k] * (d[k,l] * u[i,j,l]);
                    out[i,j,k] = d[l,i] * x[l,j,k] + d[l,j] * y[i,l,k] + d[l,k] * z[i,j,l];
                }
            }
        },
        |out| {
            for (out, u) in out.iter_mut().zip(&elements) {
                let [mut x, mut y, mut z] = [Cube::default(); 3];
                for i in 0..4 {
                    for j in 0..4 {
                        for k in 0..4 {
                            x[i][j][k] = w[i][j][k] * (0..4).map(|l| d[i][l] * u[l][j][k]).sum::<f64>();
                            y[i][j][k] = w[i][j][k] * (0..4).map(|l| d[j][l] * u[i][l][k]).sum::<f64>();
                            z[i][j][k] = w[i][j][k] * (0..4).map(|l| d[k][l] * u[i][j][l]).sum::<f64>();
                        }
                    }
                }
                for i in 0..4 {
                    for j in 0..4 {
                        for k in 0..4 {
                            out[i][j][k] = (0..4)
                                .map(|l| d[l][i] * x[l][j][k] + d[l][j] * y[i][l][k] + d[l][k] * z[i][j][l])
                                .sum();
                        }
                    }
                }
            }
        },
    )
}
