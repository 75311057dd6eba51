//! What can be told from how a type is written.

use syn::visit_mut::{self, VisitMut};
use syn::{
    GenericArgument, Lifetime, PathArguments, PathSegment, Type, TypeReference, parse_quote,
};

const PRIMITIVES: &[&str] = &[
    "bool", "char", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32",
    "u64", "u128", "usize", "String",
];

/// Looks through parentheses and `macro_rules!` fragments.
pub fn bare(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => bare(&group.elem),
        Type::Paren(paren) => bare(&paren.elem),
        ty => ty,
    }
}

fn last_segment(ty: &Type) -> Option<&PathSegment> {
    match bare(ty) {
        Type::Path(path) => path.path.segments.last(),
        _ => None,
    }
}

fn is_named(segment: &PathSegment, names: &[&str]) -> bool {
    names.contains(&&*segment.ident.to_string())
}

/// False if the type is plainly no `Result` or `Option`. The compiler judges the rest.
pub fn may_be_outcome(ty: &Type) -> bool {
    match bare(ty) {
        Type::Macro(_) | Type::Infer(_) => true,
        ty => last_segment(ty)
            .is_some_and(|last| !is_named(last, PRIMITIVES) && !is_named(last, &["Vec", "Box"])),
    }
}

fn type_arguments(segment: &PathSegment) -> Vec<&Type> {
    let PathArguments::AngleBracketed(generics) = &segment.arguments else { return Vec::new() };
    let types = generics.args.iter().filter_map(|argument| match argument {
        GenericArgument::Type(ty) => Some(ty),
        _ => None,
    });
    types.collect()
}

pub fn is_result(ty: &Type) -> bool {
    last_segment(ty).is_some_and(|last| last.ident == "Result")
}

pub fn is_option_of_result(ty: &Type) -> bool {
    last_segment(ty).is_some_and(|last| {
        last.ident == "Option" && type_arguments(last).into_iter().any(is_result)
    })
}

/// Whether the type is known to hide no `&mut`.
pub fn is_plain_data(ty: &Type) -> bool {
    last_segment(ty).is_some_and(|last| match is_named(last, &["Vec", "Option", "Box"]) {
        true => type_arguments(last).into_iter().all(is_plain_data),
        false => {
            is_named(last, PRIMITIVES) || is_named(last, &["Arc", "Rc", "Duration", "PathBuf"])
        }
    })
}

/// The borrows that show in a type, apart from those in the signature of a function type.
#[derive(Default)]
pub struct Borrows {
    /// A reference, a lifetime or `Self`, any of which may stand for a `&mut`.
    pub any: bool,
    pub mutable: bool,
}

impl Borrows {
    pub fn of(ty: &Type) -> Self {
        let mut borrows = Self::default();
        borrows.visit_type_mut(&mut ty.clone());
        borrows
    }
}

impl VisitMut for Borrows {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        match ty {
            Type::FnPtr(_) | Type::ImplTrait(_) | Type::TraitObject(_) => {}
            Type::Reference(TypeReference { mutability, .. }) => {
                self.any = true;
                self.mutable |= mutability.is_some();
            }
            Type::Path(path) if path.path.segments[0].ident == "Self" => self.any = true,
            _ => visit_mut::visit_type_mut(self, ty),
        }
    }

    fn visit_lifetime_mut(&mut self, _: &mut Lifetime) {
        self.any = true;
    }
}

/// `Result<impl Read, E>` becomes `Result<_, E>`, which a `let` can name.
pub fn erase_impl_trait(ty: &Type) -> Type {
    struct Erase;

    impl VisitMut for Erase {
        fn visit_type_mut(&mut self, ty: &mut Type) {
            match ty {
                Type::ImplTrait(_) => *ty = parse_quote!(_),
                _ => visit_mut::visit_type_mut(self, ty),
            }
        }
    }

    let mut ty = ty.clone();
    Erase.visit_type_mut(&mut ty);
    ty
}

/// The `R` of `impl Future<Output = R>`, `Pin<Box<dyn Future<Output = R>>>` or `BoxFuture<'_, R>`.
/// For any other alias it is `_`.
pub fn future_output(ty: &Type) -> Type {
    struct Find(Option<Type>);

    impl VisitMut for Find {
        fn visit_assoc_type_mut(&mut self, assoc: &mut syn::AssocType) {
            if assoc.ident == "Output" {
                self.0.get_or_insert_with(|| assoc.ty.clone());
            }
        }
    }

    let mut find = Find(None);
    find.visit_type_mut(&mut ty.clone());
    let boxed = last_segment(ty).filter(|last| is_named(last, &["BoxFuture", "LocalBoxFuture"]));
    let output = boxed.and_then(|boxed| type_arguments(boxed).pop().cloned());
    output.or(find.0).unwrap_or_else(|| parse_quote!(_))
}
