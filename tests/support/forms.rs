//! One function, written with the attribute and with `retrying!`.

#[derive(Clone, Copy, Debug)]
pub enum Form {
    Attribute,
    Expression,
}

pub const FORMS: [Form; 2] = [Form::Attribute, Form::Expression];

/// Defines the function with a [`Form`] before its arguments.
macro_rules! in_both_forms {
    (#[retry($($keys:tt)*)] async fn $name:ident($($argument:ident: $type:ty),*) -> $output:ty { $($body:tt)* }) => {
        async fn $name(form: $crate::forms::Form, $($argument: $type),*) -> $output {
            #[retry_core::retry($($keys)*)]
            async fn attribute($($argument: $type),*) -> $output { $($body)* }

            match form {
                $crate::forms::Form::Attribute => attribute($($argument),*).await,
                $crate::forms::Form::Expression => retry_core::retrying!($($keys)*, async { $($body)* }).await,
            }
        }
    };
}
pub(crate) use in_both_forms;
