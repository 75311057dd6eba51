//! Many editors cannot show an `include_str!` on hover, so the attribute's docs are a plain comment
//! and the manual's page is a copy of it.

#[test]
fn the_page_of_keys_is_the_attributes_doc_comment() {
    let comment = include_str!("../retry-macro/src/lib.rs")
        .lines()
        .filter_map(|line| line.strip_prefix("///"));
    let comment: Vec<_> = comment.map(|line| line.strip_prefix(' ').unwrap_or(line)).collect();
    assert_eq!(
        Vec::from_iter(include_str!("../docs/keys.md").lines()),
        comment,
        r"to copy it: sed -n 's|^/// \?||p' retry-macro/src/lib.rs > docs/keys.md"
    );
}
