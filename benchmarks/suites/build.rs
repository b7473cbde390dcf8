//! Turns case files into `tensor!` statements, so that it is the macro that is measured.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// Smaller cases would measure the cost of a call from Python.
const FEWEST_MULTIPLICATIONS: f64 = 1e6;

#[derive(Deserialize)]
struct CaseFile {
    cases: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    name: String,
    expr: String,
    sizes: BTreeMap<char, usize>,
}

fn main() -> Result<()> {
    println!("cargo::rerun-if-env-changed=EINSMITH_CASES");
    let public = env::var_os("EINSMITH_CASES").map(PathBuf::from);
    for (suite, own, operands) in [("tccg", "dense", 2), ("einbench", "irregular", 2), ("hptt", "permutations", 1)] {
        match &public {
            Some(folder) => generate(suite, &folder.join(format!("{suite}.json")), suite, operands)?,
            None => generate(suite, format!("cases/{own}.json").as_ref(), "built-in", operands)?,
        }
    }
    generate("batched", "cases/batched.json".as_ref(), "built-in", 2)
}

/// Writes the expression `(origin, [Case; N])`.
fn generate(suite: &str, file: &Path, origin: &str, operands: usize) -> Result<()> {
    println!("cargo::rerun-if-changed={}", file.display());
    let read = || anyhow::Ok(serde_json::from_str::<CaseFile>(&fs::read_to_string(file)?)?);
    let mut code = String::new();
    for case in read().with_context(|| format!("cannot read {}", file.display()))?.cases {
        if case.sizes.values().map(|&extent| extent as f64).product::<f64>() > FEWEST_MULTIPLICATIONS {
            code += &case_code(&case, operands).with_context(|| format!("{} in {}", case.name, file.display()))?;
        }
    }
    let generated = Path::new(&env::var("OUT_DIR")?).join(format!("{suite}.rs"));
    Ok(fs::write(generated, format!("({origin:?}, [\n{code}])"))?)
}

fn case_code(Case { name, expr, sizes }: &Case, operands: usize) -> Result<String> {
    let subscripts = expr.replace(' ', "");
    let (inputs, output) = subscripts.split_once("->").context("`expr` lacks `->`")?;
    ensure!(inputs.split(',').count() == operands, "this suite's cases have {operands} operand(s)");
    for label in inputs.replace(',', "").chars().chain(output.chars()) {
        ensure!(label.is_ascii_alphabetic(), "the label `{label}` is not an ASCII letter");
        ensure!(sizes.contains_key(&label), "the label `{label}` has no size");
    }
    ensure!(sizes.keys().all(|&label| inputs.contains(label)), "a size belongs to no operand's label");

    let list = |labels: &str| labels.chars().map(String::from).collect::<Vec<_>>().join(",");
    let factors: Vec<_> =
        inputs.split(',').enumerate().map(|(n, term)| format!("operands[{n}][{}]", list(term))).collect();
    let mut product = factors.join(" * ");
    let needs_sum = |&&label: &&char| !output.contains(label) && inputs.matches(label).count() != 2;
    let summed: String = sizes.keys().filter(needs_sum).collect();
    if !summed.is_empty() {
        product = format!("sum[{}]({product})", list(&summed));
    }
    let extents: Vec<_> = sizes.iter().collect();
    Ok(format!(
        "harness::contraction::Case {{ name: {name:?}, subscripts: {subscripts:?}, extents: &{extents:?}, statement: \
         |result: &mut ndarray::ArrayD<Number>, operands: &[ndarray::ArrayD<Number>]| {{ \
         einsmith::tensor! {{ result[{}] = {product}; }} }} }},\n",
        list(output)
    ))
}
