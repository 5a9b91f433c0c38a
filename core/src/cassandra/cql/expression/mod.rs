//! Terms that have been given their types, and can be worked out.

mod aggregate;
mod bind;
mod calls;
mod functions;
mod literals;
mod operators;

use std::rc::Rc;

pub use self::aggregate::{Accumulator, Aggregate};
pub use self::bind::{Binder, Receiver, cannot_infer};
use crate::cassandra::row::{Element, Row};
use crate::cassandra::types::{Type, Value, pack};
use crate::model::Timestamp;
use crate::{Error, Result};

/// Functions inside one another can double a value at every step.
const LARGEST_RESULT: usize = 32 << 20;

#[derive(Clone)]
pub struct Expression {
    pub of: Type,
    node: Node,
}

#[derive(Clone)]
enum Node {
    Constant(Value),
    /// By its place among the binder's.
    Input(usize),
    Aggregate(usize),
    Apply(Rc<Function>, Vec<Expression>),
}

type Function = dyn Fn(&[Value], &mut Moment) -> Result<Value>;

/// Something that a selector needs from each row: a column's place, and what about it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Input(pub usize, pub Aspect);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aspect {
    Value,
    Ttl,
    WriteTime,
    MaxWriteTime,
}

/// The time and the chance that `now()` and `uuid()` draw on.
pub struct Moment {
    /// Microseconds since 1970.
    pub stamp: Timestamp,
    pub random: fastrand::Rng,
    /// How many times the statement has needed something later than the last.
    pub turns: i32,
}

impl Moment {
    pub fn next_turn(&mut self) -> i32 {
        self.turns = self.turns.saturating_add(1);
        self.turns
    }
}

impl Expression {
    fn constant(of: Type, value: Value) -> Expression {
        Expression { of, node: Node::Constant(value) }
    }

    fn apply(
        of: Type,
        arguments: Vec<Expression>,
        function: impl Fn(&[Value], &mut Moment) -> Result<Value> + 'static,
    ) -> Expression {
        Expression { of, node: Node::Apply(Rc::new(function), arguments) }
    }

    /// A function whose result is null if any argument is.
    fn strict(
        of: Type,
        arguments: Vec<Expression>,
        function: impl Fn(&[&[u8]], &mut Moment) -> Result<Value> + 'static,
    ) -> Expression {
        Expression::apply(of, arguments, move |values, moment| {
            let present: Option<Vec<&[u8]>> = values.iter().map(Option::as_deref).collect();
            present.map_or(Ok(None), |values| function(&values, moment))
        })
    }

    /// Whether it is read from a row, with nothing done to it.
    pub fn is_input(&self) -> bool {
        matches!(self.node, Node::Input(_))
    }

    pub fn evaluate(
        &self,
        inputs: &[Value],
        aggregates: &[Value],
        moment: &mut Moment,
    ) -> Result<Value> {
        match &self.node {
            Node::Constant(value) => Ok(value.clone()),
            Node::Input(place) => Ok(inputs.get(*place).cloned().flatten()),
            Node::Aggregate(place) => Ok(aggregates.get(*place).cloned().flatten()),
            Node::Apply(function, arguments) => {
                let values = arguments.iter().map(|it| it.evaluate(inputs, aggregates, moment));
                let result = function(&values.collect::<Result<Vec<_>>>()?, moment)?;
                if result.as_ref().is_some_and(|bytes| bytes.len() > LARGEST_RESULT) {
                    let most = LARGEST_RESULT >> 20;
                    return Err(Error::invalid(format!("A computed value may be {most} MiB.")));
                }
                Ok(result)
            }
        }
    }
}

impl Input {
    /// `now` is in seconds.
    pub fn read(self, row: &Row<'_>, now: u32) -> Value {
        let Input(place, aspect) = self;
        let column = &row.table.columns[place];
        let measure = |Element { cell, .. }: Element<'_>| match aspect {
            Aspect::Ttl if cell.lifetime.ttl == 0 => None,
            Aspect::Ttl => {
                Some(cell.lifetime.deletion_time.saturating_sub(now).to_be_bytes().into())
            }
            _ => Some(cell.timestamp.to_be_bytes().into()),
        };
        match aspect {
            Aspect::Value => row.value(place),
            Aspect::Ttl | Aspect::WriteTime if column.is_spread => {
                let slots = Some(row.slots(column)).filter(|slots| !slots.is_empty())?;
                let measures = slots.into_iter().map(|slot| -> Value { measure(slot?) });
                Some(pack::pack(&Type::List(Box::new(Type::Blob)), measures))
            }
            _ => measure(row.elements(column).max_by_key(|element| element.cell.timestamp)?),
        }
    }
}
