//! The first stage: tokens become keys and a function or an expression. It refuses what is wrong
//! in itself.

pub mod bindings;
pub mod callback;
pub mod function;
pub mod invocation;
pub mod keys;
pub mod options;
pub mod value;
pub mod wrapper;
