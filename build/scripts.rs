//! The server's scripts. Our own TypeScript only loses its types, which takes no npm. CodeMirror is
//! bundled if there is npm.

use std::fs;
use std::path::Path;
use std::process::Command;

use tree_sitter::{Node, Parser};

use crate::Result;

const SOURCES: &str = "src/server/browser";
const BUNDLED: &str = "codemirror.ts";

pub fn build(out: &Path) -> Result<()> {
    let scripts = out.join("scripts");
    let _ = fs::remove_dir_all(&scripts);
    fs::create_dir(&scripts)?;
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into())?;
    for found in fs::read_dir(SOURCES)? {
        let name = found?.file_name().to_string_lossy().into_owned();
        if let Some(stem) = name.strip_suffix(".ts").filter(|_| name != BUNDLED) {
            let mut source = fs::read(Path::new(SOURCES).join(&name))?;
            let tree = parser.parse(&source, None).filter(|tree| !tree.root_node().has_error());
            erase_types(tree.ok_or(format!("cannot parse {name}"))?.root_node(), &mut source);
            fs::write(scripts.join(format!("{stem}.js")), source)?;
        }
    }
    let bundle = bundle(&out.join("npm")).unwrap_or_else(|error| {
        println!("cargo::warning=CodeMirror is left out, so `judge serve` will have a plain text area: {error}");
        // The next build tries again if it may find another npm.
        println!("cargo::rerun-if-env-changed=PATH");
        b"export {};\n".to_vec()
    });
    Ok(fs::write(scripts.join("codemirror.js"), bundle)?)
}

/// Blanks what is only for the type checker, so that lines and columns stay as they were.
fn erase_types(node: Node, source: &mut [u8]) {
    let children: Vec<Node> = node.children(&mut node.walk()).collect();
    let is_type = |node: &Node| {
        ["interface_declaration", "type_alias_declaration", "type"].contains(&node.kind())
    };
    let start = match node.kind() {
        "type_annotation" | "type_arguments" | "type_parameters" => node.start_byte(),
        "import_statement" | "export_statement" if children.iter().any(is_type) => {
            node.start_byte()
        }
        "?" if node.parent().is_some_and(|it| it.kind() == "optional_parameter") => {
            node.start_byte()
        }
        "as_expression" | "non_null_expression" => children[0].end_byte(),
        _ if is_type(&node) => node.start_byte(),
        _ => node.end_byte(),
    };
    source[start..node.end_byte()]
        .iter_mut()
        .filter(|byte| **byte != b'\n')
        .for_each(|byte| *byte = b' ');
    children.into_iter().for_each(|child| erase_types(child, source));
}

/// Installs in `folder`, and bundles there, unless it holds the result of these very files.
fn bundle(folder: &Path) -> Result<Vec<u8>> {
    let result = folder.join("codemirror.js");
    fs::create_dir_all(folder)?;
    for name in ["package.json", "package-lock.json", BUNDLED] {
        let content = fs::read(Path::new(SOURCES).join(name))?;
        if fs::read(folder.join(name)).ok().as_ref() != Some(&content) {
            let _ = fs::remove_file(&result);
            fs::write(folder.join(name), content)?;
        }
    }
    if !result.exists() {
        for arguments in
            [&["ci", "--ignore-scripts", "--no-audit", "--no-fund"][..], &["run", "bundle"]]
        {
            let ran = Command::new("npm").args(arguments).current_dir(folder).output();
            let ran = ran.map_err(|error| format!("cannot run npm: {error}"))?;
            if !ran.status.success() {
                let said = String::from_utf8_lossy(&ran.stderr).replace('\n', " ");
                return Err(format!("`npm {}` failed: {said}", arguments[0]).into());
            }
        }
    }
    Ok(fs::read(result)?)
}
