//! What decides the verdict of each variant.

use syn::{Attribute, Data, DeriveInput, Error, Field, Fields, Ident, Member, Meta, Path, Result};
use syn::{Token, Type, parse_quote};

pub struct ErrorType<'a> {
    pub input: &'a DeriveInput,
    pub retry_core: Path,
    pub cases: Vec<Case<'a>>,
}

/// A variant, or the whole of a struct.
pub struct Case<'a> {
    pub variant: Option<&'a Ident>,
    pub rule: Rule<'a>,
}

pub enum Rule<'a> {
    Permanent,
    /// The field may hold a server's hint.
    Transient(Option<Place<'a>>),
    JudgedBy(Place<'a>),
}

pub struct Place<'a> {
    pub member: Member,
    pub ty: &'a Type,
    /// `false` for the one field of a marked variant that does not call it a source.
    pub is_cause: bool,
}

impl<'a> ErrorType<'a> {
    pub fn read(input: &'a DeriveInput) -> Result<Self> {
        let (settings, attributes): (Vec<_>, Vec<_>) = input.attrs.iter().partition(|attribute| {
            matches!(&attribute.meta, Meta::List(list) if list.path.is_ident("transient"))
        });
        let cases = match &input.data {
            Data::Struct(data) => {
                let rule = rule(&attributes, &data.fields, is_transparent(&input.attrs))?;
                vec![Case { variant: None, rule }]
            }
            Data::Enum(data) => {
                refuse_marks(attributes, "mark the variants, not the enum")?;
                let case = |variant: &'a syn::Variant| {
                    // A variant with no message of its own takes the enum's.
                    let transparent =
                        is_transparent(&variant.attrs).or(is_transparent(&input.attrs));
                    let attributes: Vec<_> = variant.attrs.iter().collect();
                    let rule = rule(&attributes, &variant.fields, transparent)?;
                    Ok(Case { variant: Some(&variant.ident), rule })
                };
                data.variants.iter().map(case).collect::<Result<_>>()?
            }
            Data::Union(data) => {
                let message = "`Transient` can be derived only for an enum or a struct";
                return Err(Error::new_spanned(data.union_token, message));
            }
        };
        Ok(Self { input, retry_core: crate_path(&settings)?, cases })
    }
}

fn crate_path(settings: &[&Attribute]) -> Result<Path> {
    let mut path = parse_quote!(::retry_core);
    for setting in settings {
        setting.parse_nested_meta(|key| {
            if !key.path.is_ident("crate") {
                return Err(key.error("expected `crate = path::to::retry_core`"));
            }
            key.input.parse::<Token![=]>()?;
            path = key.input.parse()?;
            Ok(())
        })?;
    }
    Ok(path)
}

fn rule<'a>(
    attributes: &[&Attribute],
    fields: &'a Fields,
    transparent: Option<bool>,
) -> Result<Rule<'a>> {
    let field_attributes = fields.iter().flat_map(|field| &field.attrs);
    refuse_marks(field_attributes, "mark the variant or the struct, not its field")?;

    let mut marks = attributes.iter().filter(|attribute| is_mark(attribute));
    let mark = marks.next();
    if let Some(second) = marks.next() {
        return Err(Error::new_spanned(second, "keep one mark: `#[transient]` or `#[permanent]`"));
    }
    let cause = cause(fields, transparent == Some(true));
    match mark.map(|mark| &mark.meta) {
        None => Ok(cause.map_or(Rule::Permanent, Rule::JudgedBy)),
        Some(Meta::Path(mark)) if mark.is_ident("permanent") => Ok(Rule::Permanent),
        Some(Meta::Path(_)) => Ok(Rule::Transient(
            cause.or_else(|| only_field(fields).map(|place| Place { is_cause: false, ..place })),
        )),
        Some(other) => Err(Error::new_spanned(
            other,
            "a mark takes no arguments; for a condition or a wait, implement `Transient` by hand",
        )),
    }
}

fn is_mark(attribute: &Attribute) -> bool {
    attribute.path().is_ident("transient") || attribute.path().is_ident("permanent")
}

fn refuse_marks<'a>(
    attributes: impl IntoIterator<Item = &'a Attribute>,
    advice: &str,
) -> Result<()> {
    let mark = attributes.into_iter().find(|attribute| is_mark(attribute));
    mark.map_or(Ok(()), |mark| Err(Error::new_spanned(mark, advice)))
}

/// `None` if there is no `#[error]` to say.
fn is_transparent(attributes: &[Attribute]) -> Option<bool> {
    let error = attributes.iter().find(|attribute| attribute.path().is_ident("error"))?;
    Some(error.parse_args::<Ident>().is_ok_and(|word| word == "transparent"))
}

/// The field that thiserror takes for the source.
fn cause(fields: &Fields, transparent: bool) -> Option<Place<'_>> {
    if transparent {
        return only_field(fields);
    }
    let is_tagged = |field: &Field| {
        field.attrs.iter().any(|tag| tag.path().is_ident("from") || tag.path().is_ident("source"))
    };
    let is_named = |field: &Field| field.ident.as_ref().is_some_and(|name| name == "source");
    find(fields, is_tagged).or_else(|| find(fields, is_named))
}

fn only_field(fields: &Fields) -> Option<Place<'_>> {
    find(fields, |_| fields.len() == 1)
}

fn find(fields: &Fields, wanted: impl Fn(&Field) -> bool) -> Option<Place<'_>> {
    let (field, member) = fields.iter().zip(fields.members()).find(|(field, _)| wanted(field))?;
    Some(Place { member, ty: &field.ty, is_cause: true })
}
