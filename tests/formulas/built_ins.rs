//! The built-in functions against `std`, on every instruction set.

use einsmith::tensor;
use ndarray::Array1;
use num_complex::Complex64;

macro_rules! against_std {
    ($name:ident, $type:ident, $bits:ty) => {
        #[test]
        fn $name() {
            let mut rng = fastrand::Rng::with_seed(1);
            let special = [
                0.0,
                1.0,
                2.0,
                0.5,
                3.0,
                $type::INFINITY,
                $type::NAN,
                $type::MAX,
                $type::MIN_POSITIVE,
                $type::from_bits(1),
            ];
            let special: Vec<$type> = special.into_iter().flat_map(|x| [x, -x]).collect();
            let mut draw = |place: usize| match place / 4096 {
                0 => $type::from_bits(rng.u64(..) as $bits),
                1 => (rng.u32(..1000) as f64 * std::f64::consts::FRAC_PI_2) as $type,
                2 => 1.0 + (rng.$type() - 0.5) / 1024.0,
                scale => (rng.$type() * 2.0 - 1.0) * [1e-3, 0.6, 2.0, 20.0, 110.0, 750.0, 3e6][scale % 7],
            };
            let count = 10 * 4096;
            let x: Array1<$type> = special.iter().flat_map(|&x| [x; 20]).chain((0..count).map(&mut draw)).collect();
            let y: Array1<$type> =
                special.repeat(20).into_iter().chain((0..count).map(|place| draw(place * 7919 % count))).collect();
            let check = |name: &str, got: Array1<$type>, expected: fn($type, $type) -> $type| {
                for ((&got, &x), &y) in got.iter().zip(&x).zip(&y) {
                    let expected = expected(x, y);
                    let allowed = if expected == 0.0 && got != 0.0 {
                        1
                    } else if expected.is_infinite() {
                        0
                    } else {
                        4
                    };
                    let is_near = got.to_bits().abs_diff(expected.to_bits()) <= allowed;
                    assert!(
                        if expected.is_nan() { got.is_nan() } else { is_near },
                        "{name}({x:e}, {y:e}) is {expected:e}, not {got:e}"
                    );
                }
            };
            check("exp", tensor!([i] = exp(x[i])), |x, _| x.exp());
            check("ln", tensor!([i] = ln(x[i])), |x, _| x.ln());
            check("sqrt", tensor!([i] = sqrt(x[i])), |x, _| x.sqrt());
            check("sin", tensor!([i] = sin(x[i])), |x, _| x.sin());
            check("cos", tensor!([i] = cos(x[i])), |x, _| x.cos());
            check("tanh", tensor!([i] = tanh(x[i])), |x, _| x.tanh());
            check("abs", tensor!([i] = abs(x[i])), |x, _| x.abs());
            check("recip", tensor!([i] = recip(x[i])), |x, _| x.recip());
            check("powi", tensor!([i] = x[i].powi(-7)), |x, _| x.powi(-7));
            check("powf", tensor!([i] = x[i].powf(y[i])), |x, y| x.powf(y));
            check("powf", tensor!([i] = abs(x[i]).powf(y[i] / 64)), |x, y| x.abs().powf(y / 64.0));
            check("powf", tensor!([i] = abs(x[i]).powf(7.3)), |x, _| x.abs().powf(7.3));
            check("max", tensor!([i] = max(x[i], y[i]) + 0), |x, y| {
                if x.is_nan() || y.is_nan() { x + y } else { x.max(y) + 0.0 }
            });
            check("min", tensor!([i] = min(x[i], y[i]) + 0), |x, y| {
                if x.is_nan() || y.is_nan() { x + y } else { x.min(y) + 0.0 }
            });
            // One element at a time gives the vectors' bits.
            let vectors = tensor!([i] = sin(exp(x[i])));
            for (&x, &vector) in x.iter().zip(&vectors).filter(|(_, value)| !value.is_nan()) {
                assert_eq!(tensor!(sum[i](sin(exp({ [x] }[i])))), vector);
            }
        }
    };
}

against_std!(single_precision_is_within_4_ulp, f32, u32);
against_std!(double_precision_is_within_4_ulp, f64, u64);

#[test]
fn complex_functions_agree_with_num_complex() {
    let z = crate::support::complex(300).mapv(|z| z * 3.0);
    let check = |got: Array1<Complex64>, expected: fn(Complex64) -> Complex64| {
        crate::support::assert_each(&got, &[300], |i| expected(z[i]))
    };
    check(tensor!([i] = exp(z[i]) + ln(z[i]) + sqrt(z[i])), |z| z.exp() + z.ln() + z.sqrt());
    check(tensor!([i] = sin(z[i]) + 2 * cos(z[i]) + tanh(z[i])), |z| z.sin() + 2.0 * z.cos() + z.tanh());
    check(tensor!([i] = z[i].powi(-3) + z[i].powf(1.5) + recip(z[i])), |z| z.powi(-3) + z.powf(1.5) + z.inv());
    let extreme =
        Array1::from_shape_fn(300, |i| Complex64::new(3.0, 4.0) * [2f64.powi(900), 2f64.powi(-900), 0.0][i % 3]);
    assert_eq!(tensor!([i] = abs(extreme[i])), extreme.mapv(Complex64::norm));
}

/// A process picks its instruction set once, so each other set takes a process of its own.
#[test]
fn every_test_here_passes_on_the_other_instruction_sets() {
    #[cfg(target_arch = "x86_64")]
    let sets = if is_x86_feature_detected!("avx512f") { &["portable", "avx2"][..] } else { &["portable"] };
    #[cfg(not(target_arch = "x86_64"))]
    let sets = ["portable"];
    for set in sets {
        let mut command = std::process::Command::new(std::env::current_exe().unwrap());
        let output = command
            .args(["--skip", "other_instruction_sets", "--skip", "hundred_million"])
            .env("EINSMITH_ISA", set)
            .output()
            .unwrap();
        let report = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success() && report.contains("within_4_ulp ... ok"), "{set}: {report}");
    }
}
