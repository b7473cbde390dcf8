//! The table, the advice and the drawing.

use einsmith_plan::description::{Call, Description, NamedLabel, NamedTensor, Obstacle, Product};
use einsmith_plan::{Label, Network, Order};

/// `y[i] = (a[i,j] * b[j,k]) * v[k]`.
fn chain(extents: [usize; 3], obstacles: &[Obstacle]) -> Description {
    let tensor = |name: &str, labels: &[usize]| NamedTensor {
        name: name.into(),
        labels: labels.iter().copied().map(Label).collect(),
    };
    let tensors =
        vec![tensor("a", &[0, 1]), tensor("b", &[1, 2]), tensor("v", &[2]), tensor("ik", &[0, 2]), tensor("y", &[0])];
    let network = Network { inputs: tensors[..3].iter().map(|t| t.labels.clone()).collect(), output: vec![Label(0)] };
    Description {
        labels: ["i", "j", "k"]
            .iter()
            .zip(extents)
            .map(|(&name, extent)| NamedLabel { name: name.into(), extent })
            .collect(),
        tensors,
        steps: vec![
            Call {
                primitive: "gemm",
                inputs: vec![0, 1],
                result: 3,
                fused_products: None,
                multiplications: None,
                route: "small".into(),
                scratch_bytes: 120,
            },
            Call {
                primitive: "gemm",
                inputs: vec![3, 2],
                result: 4,
                fused_products: None,
                multiplications: None,
                route: "stream".into(),
                scratch_bytes: 0,
            },
        ],
        scratch_bytes: 120,
        products: vec![Product { network, order: Order { pairs: vec![(0, 1), (3, 2)] }, obstacles: obstacles.into() }],
        slicing: None,
    }
}

#[test]
fn the_table_ends_with_the_attribute_for_a_cheaper_order() {
    let explanation = chain([3, 4, 5], &[]).explain();
    assert_eq!((explanation.multiplications(), explanation.scratch_bytes()), (75.0, 120));
    let expected = "\
step  operands                    extents      multiplications  scratch  route
gemm  ik[i,k] <- a[i,j] * b[j,k]  i=3 j=4 k=5               60      120  small
gemm  y[i] <- ik[i,k] * v[k]      i=3 k=5                   15        0  stream
75 multiplications, 120 bytes of scratch
A cheaper order takes 32 multiplications. To get it, write:
#[sizes(i = 3, j = 4, k = 5)]";
    assert_eq!(explanation.to_string(), expected);
}

#[test]
fn advice_names_what_stands_in_the_way_and_is_absent_for_the_best_order() {
    let text = chain([3, 4, 5], &[Obstacle::Parentheses, Obstacle::OrderAttribute]).explain().to_string();
    assert!(text.contains("remove the parentheses") && text.contains("remove the `order` attribute"), "{text}");
    assert!(!chain([1, 9, 2], &[Obstacle::Parentheses]).explain().to_string().contains("cheaper"));
    assert!(!chain([3, 0, 5], &[]).explain().to_string().contains("NaN"));
}

#[test]
fn the_drawing_has_the_network_and_the_tree_and_keeps_names_as_text() {
    let mut description = chain([3, 4, 5], &[]);
    description.tensors[0].name = "&m[\"\\N\"]\n".into();
    let dot = description.explain().to_dot();
    for part in [
        r#"[label="&amp;m[\"\\N\"]\n"]"#,
        r#"operand0 -> operand1 [label="j=4"]"#,
        "operand0 -> label0",
        "step0 -> step1",
    ] {
        assert!(dot.contains(part), "{part} is not in {dot}");
    }
}
