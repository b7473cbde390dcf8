//! The whole program against exact results.

use super::*;
use einsmith::ndarray::Array2;
use einsmith::tensor;

fn solve(arguments: &str) -> Result<(f64, Profile), Box<dyn Error>> {
    let mut parameters = Parameters::try_parse_from(["hubbard"].into_iter().chain(arguments.split(' ')))?;
    parameters.plot = std::env::temp_dir().join(format!("hubbard-{}{arguments}.svg", std::process::id()));
    let (energy, profile) = run(&parameters)?;
    let points = std::fs::read_to_string(&parameters.plot)?.matches("<circle").count();
    assert_eq!(points, 2 * parameters.sites - 1);
    std::fs::remove_file(parameters.plot)?;
    Ok((energy, profile))
}

/// The lowest level among the patterns of bits for each spin. Hops to neighbours pass no electron, so have no sign.
fn exact_energy(sites: usize, electrons: [u32; 2], repulsion: f64) -> f64 {
    let patterns = |spin: usize| (0..1u32 << sites).filter(move |bits| bits.count_ones() == electrons[spin]);
    let states = Vec::from_iter(patterns(0).flat_map(|up| patterns(1).map(move |down| [up, down])));
    let is_hop = |changed: u32| changed != 0 && changed >> changed.trailing_zeros() == 0b11;
    let h = Array2::from_shape_fn((states.len(), states.len()), |(row, column)| {
        match [0, 1].map(|spin| states[row][spin] ^ states[column][spin]) {
            [0, 0] => repulsion * f64::from((states[row][0] & states[row][1]).count_ones()),
            [0, changed] | [changed, 0] if is_hop(changed) => -1.0,
            _ => 0.0,
        }
    });
    tensor! { let (levels[k], _[i,k]) = eigh[i; j](h[i,j]); }
    levels[0]
}

#[test]
fn a_short_chain_has_the_exact_energy() -> Result<(), Box<dyn Error>> {
    for [up, down] in [[2, 2], [2, 1]] {
        let (energy, _) = solve(&format!("--sites 4 --up {up} --down {down} --repulsion 3 --sweeps 3"))?;
        assert!((energy - exact_energy(4, [up, down], 3.0)).abs() < 1e-9, "{up} and {down}: {energy}");
    }
    Ok(())
}

/// A hop to a next neighbour passes other electrons, so a wrong sign anywhere changes the energy.
#[test]
fn free_electrons_fill_the_lowest_levels() -> Result<(), Box<dyn Error>> {
    let (sites, electrons) = (6, [3, 2]);
    let (energy, profile) = solve("--sites 6 --up 3 --down 2 --hopping 1 -0.3 --repulsion 0 --sweeps 4")?;

    let h = Array2::from_shape_fn((sites, sites), |(i, j)| *[0.0, -1.0, 0.3].get(i.abs_diff(j)).unwrap_or(&0.0));
    tensor! { let (levels[k], orbitals[i,k]) = eigh[i; j](h[i,j]); }
    let filled = || electrons.into_iter().flat_map(|count| 0..count);
    assert!((energy - filled().map(|k| levels[k]).sum::<f64>()).abs() < 1e-9, "{energy}");
    for (n, density) in profile.densities.iter().enumerate() {
        assert!((density - filled().map(|k| orbitals[[n, k]].powi(2)).sum::<f64>()).abs() < 1e-6, "site {n}");
    }

    // The entropy of a cut is that of independent modes, filled as the correlations on one side say.
    for (cut, entropy) in (1..).zip(&profile.entropies) {
        let of_spin = |count: usize| {
            let part = orbitals.slice(einsmith::ndarray::s![..cut, ..count]);
            tensor! { let (fillings[m], _[i,m]) = eigh[i; j](part[i,k] * part[j,k]); }
            let chances = fillings.iter().flat_map(|&filling: &f64| [filling, 1.0 - filling]);
            chances.filter(|&chance| chance > 0.0).map(|chance| -chance * chance.ln()).sum::<f64>()
        };
        assert!((entropy - electrons.map(of_spin).iter().sum::<f64>()).abs() < 1e-6, "cut {cut}");
    }
    Ok(())
}

#[test]
fn impossible_parameters_are_refused() {
    for arguments in ["--sites 1", "--sites 4 --down 5", "--bond 0", "--sweeps 0", "--repulsion nan"] {
        assert!(solve(arguments).is_err(), "{arguments}");
    }
}
