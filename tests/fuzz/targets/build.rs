//! Turns `tussock.h` into Rust that makes each call with drawn arguments, so that none is missed.

use std::path::Path;
use std::{env, fs};

use regex_lite::Regex;

const HEADER: &str = "../../../kernel/c/include/tussock.h";

fn pattern(text: &str) -> Regex {
    Regex::new(text).unwrap()
}

/// The Rust type and the name in a declaration such as `const float *matrix` or `float cell_m[2]`.
fn declaration(text: &str) -> (String, &str) {
    let parts = pattern(r"^\s*(const )?(\w+) (\**)(\w+)(?:\[(\d+)\])?\s*$");
    let parts = parts.captures(text).expect(text);
    let mut kind = parts[2].to_owned();
    for _ in parts[3].chars() {
        kind = format!("*{} {kind}", parts.get(1).map_or("mut", |_| "const"));
    }
    if let Some(len) = parts.get(5) {
        kind = format!("[{kind}; {}]", len.as_str());
    }
    (kind, parts.get(4).unwrap().as_str())
}

fn structure(name: &str, body: &str) -> String {
    // A callback that has no typedef is given a type named after its field.
    let body = pattern(r"\w+ \(\*(\w+)\)\([^)]*\)").replace_all(body, "${1}_fn $1");
    let fields: Vec<_> = body.trim().split_terminator(';').map(declaration).collect();
    let kinds: String = fields.iter().map(|(kind, _)| format!("{kind},")).collect();
    // Only the library may fill in opaque words. Edits have some, beside the caller's own fields.
    let passing = if body.contains("size_t opaque") {
        "lent"
    } else {
        "plain"
    };
    let more = match body.contains("uint64_t opaque") {
        true => format!("sealed!({name});"),
        false if name == "tussock_position_t" => format!("plain!({name});"),
        false => format!(
            "{passing}!({name});
            impl Any for {name} {{ fn any(draw: &Draw) -> Self {{ Self({}) }} }}",
            "draw.any(),".repeat(fields.len())
        ),
    };
    format!("#[repr(C)] struct {name}({kinds});\n{more}\n")
}

fn call(result: &str, name: &str, parameters: &str) -> String {
    let kinds: Vec<_> = parameters.split(',').map(|it| declaration(it).0).collect();
    format!(
        "Call {{
            name: {name:?},
            takes_patch: {},
            make: |caller| {{
                unsafe extern \"C\" {{ fn {name}(_: {}) -> {}; }}
                unsafe {{ {name}({}) }};
            }},
        }},\n",
        pattern(r"tussock_(patch|mesh)_t\b").is_match(parameters),
        kinds.join(", _: "),
        declaration(&format!("{result}result")).0,
        "Argument::of(caller),".repeat(kinds.len()),
    )
}

fn main() {
    println!("cargo::rerun-if-changed={HEADER}");
    let header = fs::read_to_string(HEADER).unwrap();
    let header = pattern("//.*").replace_all(&header, "");
    let mut rust = String::new();
    for found in pattern(r"typedef struct (\w+) \{([^}]*)\}").captures_iter(&header) {
        rust += &structure(&found[1], &found[2]);
    }
    let calls = pattern(r"(?m)^(\w[\w ]* \**)(tussock_\w+)\(([^)]*)\);");
    let calls: Vec<_> = (calls.captures_iter(&header))
        .map(|found| call(&found[1], &found[2], &found[3]))
        .collect();
    let named = pattern(r"tussock_\w+\(").find_iter(&header).count();
    assert_eq!(calls.len(), named, "some calls were not understood");
    rust += &format!("const CALLS: &[Call] = &[{}];", calls.concat());
    let folder = env::var_os("OUT_DIR").unwrap();
    fs::write(Path::new(&folder).join("header.rs"), rust).unwrap();
}
