//! Finds where `grad!`'s variables occur, and refuses whatever would give a wrong gradient.

use crate::ast::Target;
use crate::checked::{Factor, Statement, factors_until, leaves_in};
use crate::parse::VARIABLE_WITH_LABELS;
use crate::rust::{LoneIndex, Path, Reach, Rust, unraw};
use crate::suggest::nearest;
use einsmith_plan::steps::{Operation, Reduction, Variable};
use proc_macro2::Span;
use syn::{Error, Result};

/// Something that the value is differentiated through.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Active {
    /// By its place in the variable list.
    Variable(usize),
    /// A `let` that depends on a variable, by the places of its statement and of its name there.
    Let(usize, usize),
}

/// What each operand and scalar of a statement is, if it is not a constant.
pub(crate) struct Activity {
    pub operands: Vec<Option<Active>>,
    pub scalars: Vec<Option<Active>>,
}

impl Activity {
    pub(crate) fn of(&self, variable: Variable) -> Option<Active> {
        match variable {
            Variable::Operand(index) => self.operands[index],
            Variable::Scalar(index) => self.scalars[index],
        }
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = Active> {
        self.operands.iter().chain(&self.scalars).flatten().copied()
    }
}

/// The activity of each statement. The last is the closed expression, and the others are `let`s.
pub(crate) fn activities(statements: &[Statement], variables: &[Rust], end: Span) -> Result<Vec<Activity>> {
    check_forms(statements, end)?;
    let mut in_scope: Vec<(Path, Active)> = Vec::new();
    for (place, variable) in variables.iter().enumerate() {
        let path = variable.as_item().ok_or_else(|| {
            variable.error(
                "a variable is a name, a field or an item of a list: bind this expression with `let` before `grad!`",
            )
        })?;
        let is_label = |index: &LoneIndex| {
            statements.iter().flat_map(|statement| &statement.labels).any(|label| index.name == label.spelling)
        };
        let is_operand =
            |statement: &Statement| statement.operands.iter().any(|operand| operand.rust.is_same(variable));
        if variable.lone_indices().iter().any(is_label) && !statements.iter().any(is_operand) {
            return Err(variable.error(VARIABLE_WITH_LABELS));
        }
        if let Some((earlier, _)) = in_scope.iter().find(|(earlier, _)| earlier.overlaps(&path)) {
            return Err(
                variable.error(format!("`{}` is already in the variable list: name it once", earlier.spelling()))
            );
        }
        in_scope.push((path, Active::Variable(place)));
    }
    let mut activities = Vec::new();
    for (place, statement) in statements.iter().enumerate() {
        let activity = activity(statement, &in_scope)?;
        for (own, name) in statement.target.names().into_iter().enumerate() {
            let path = Path { names: vec![unraw(name)], span: name.span() };
            if in_scope.iter().any(|(other, active)| matches!(active, Active::Variable(_)) && other.overlaps(&path)) {
                let message = format!(
                    "this `let` shadows the variable `{name}`, whose gradient is asked for: give it another name"
                );
                return Err(Error::new(name.span(), message));
            }
            in_scope.retain(|(other, _)| !other.overlaps(&path));
            in_scope.extend(activity.all().next().map(|_| (path, Active::Let(place, own))));
        }
        activities.push(activity);
    }
    let occurs = |place| activities.iter().flat_map(Activity::all).any(|active| active == Active::Variable(place));
    match variables.iter().enumerate().find(|&(place, _)| !occurs(place)) {
        Some((_, variable)) => Err(absent(variable, statements)),
        None => Ok(activities),
    }
}

fn check_forms(statements: &[Statement], end: Span) -> Result<()> {
    if let Some(writes) = statements.iter().find(|statement| matches!(statement.target, Target::Existing(..))) {
        let message =
            "`grad!` cannot differentiate through a write to an existing array or number: bind a new one with `let`";
        return Err(Error::new(writes.span, message));
    }
    if let Some(tape) = statements.iter().find_map(|statement| statement.tape.as_ref()) {
        return Err(tape.error("`grad!` needs no tape: remove this, or write `tensor!` and then `tape.gradients(...)`"));
    }
    match statements.last() {
        Some(last @ Statement { target: Target::Value { .. }, .. }) if !last.is_number => Err(Error::new(
            last.span,
            "a gradient needs a number: bind this array with `let`, and end with an expression that has no open label",
        )),
        Some(Statement { target: Target::Value { .. }, .. }) => Ok(()),
        _ => Err(Error::new(
            end,
            "expected the expression to differentiate before the variables, as in `grad!(v[i] * v[i]; v)`",
        )),
    }
}

fn activity(statement: &Statement, in_scope: &[(Path, Active)]) -> Result<Activity> {
    let check_constant = |rust: &Rust| {
        let hidden = rust.paths(Reach::Items).into_iter().find_map(|mention| {
            in_scope.iter().find(|(path, _)| path.overlaps(&mention)).map(|found| (mention.span, found))
        });
        hidden.map_or(Ok(()), |(span, (path, active))| Err(hidden_in_rust(span, path, *active)))
    };
    let leaf = |rust: &Rust| {
        let own = rust.as_item().and_then(|own| in_scope.iter().find(|(path, _)| path.names == own.names));
        own.map_or_else(|| check_constant(rust).map(|()| None), |found| Ok(Some(found.1)))
    };
    statement.constants.iter().try_for_each(|constant| check_constant(&constant.0))?;
    let activity = Activity {
        operands: statement.operands.iter().map(|operand| leaf(&operand.rust)).collect::<Result<_>>()?,
        scalars: statement.scalars.iter().map(|scalar| leaf(&scalar.0)).collect::<Result<_>>()?,
    };
    match inside_calls(statement).into_iter().find(|&(variable, _)| activity.of(variable).is_some()) {
        Some((_, span)) => {
            let fix = "write it with the built-in functions and `if`, or compute it before `grad!` if it is meant to be constant";
            Err(Error::new(
                span,
                format!("`grad!` cannot differentiate through your own function, method or cast: {fix}"),
            ))
        }
        None => Ok(activity),
    }
}

/// What the user's Rust makes a number from, and where. A condition or a position is constant.
pub(crate) fn inside_calls(statement: &Statement) -> Vec<(Variable, Span)> {
    let is_constant = |factor: &Factor| match factor {
        Factor::Apply(Operation::Call(call), ..) => statement.calls[*call].region.is_none(),
        other => {
            matches!(other, Factor::Reduction(Reduction::Position(_), ..) | Factor::Apply(Operation::Compare(_), ..))
        }
    };
    let variables = |factor: &Factor| match factor {
        Factor::Leaf(leaf) => vec![Variable::Operand(leaf.index)],
        Factor::Stage(_) => leaves_in(std::slice::from_ref(factor)).scalars.into_iter().map(Variable::Scalar).collect(),
        _ => Vec::new(),
    };
    let mut found = Vec::new();
    for factor in statement.terms.iter().flat_map(|term| factors_until(&term.factors, &is_constant)) {
        if let Factor::Apply(Operation::Call(_), span, _) = factor {
            let inside = factors_until(std::slice::from_ref(factor), &is_constant).into_iter().flat_map(variables);
            found.extend(inside.map(|variable| (variable, *span)));
        }
    }
    found
}

fn hidden_in_rust(span: Span, path: &Path, active: Active) -> Error {
    let name = path.spelling();
    let what = match active {
        Active::Variable(_) => format!("the variable `{name}`"),
        Active::Let(..) => format!("`{name}`, which depends on a variable,"),
    };
    Error::new(
        span,
        format!(
            "this Rust expression uses {what} and would count as a constant, giving a wrong gradient: \
             write it with labels, positions and the built-in functions, or bind it before `grad!`, \
             and list that name as a variable unless it is meant to be constant"
        ),
    )
}

fn absent(variable: &Rust, statements: &[Statement]) -> Error {
    let leaves = statements.iter().flat_map(|statement| {
        statement.operands.iter().map(|operand| &operand.rust).chain(statement.scalars.iter().map(|scalar| &scalar.0))
    });
    let names: Vec<_> = leaves.filter_map(Rust::as_item).map(|path| path.spelling()).collect();
    let name = variable.spelling();
    let fix = nearest(&name, names.iter().map(String::as_str))
        .filter(|_| name.chars().count() > 1)
        .map_or("remove it".to_owned(), |near| format!("did you mean `{near}`?"));
    variable.error(format!("the variable `{name}` does not occur in the expression: {fix}"))
}
