//! Builds the web app to WebAssembly and leaves it in `OUT_DIR` for the server to embed. It installs nothing.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use brotli::enc::BrotliEncoderParams;
use wasm_bindgen_cli_support::Bindgen;

const TARGET: &str = "wasm32-unknown-unknown";
const NO_TOOLCHAIN: &str = "No Rust toolchain here can build WebAssembly, which the web app needs. \
    Run `rustup target add wasm32-unknown-unknown`, or `make setup`.";

const FONTS: [&str; 2] = ["Inter-Regular.otf", "Inter-SemiBold.otf"];
/// A file of its own, because the content security policy allows no inline script.
const START: &str = r#"import("./app.js").then((app) => app.default({ module_or_path: "/assets/app_bg.wasm" })).catch((error) => {
  document.querySelector(".splash").textContent = `Chalkline did not load (${error.message}). Reload the page.`;
});"#;

type Outcome<T> = Result<T, Box<dyn Error>>;

struct Toolchain {
    cargo: PathBuf,
    rustc: PathBuf,
}

fn main() -> Outcome<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("..");
    // The tests' profile comes from `release` too.
    let is_release = env::var("OPT_LEVEL")? != "0";
    println!("cargo::rerun-if-env-changed=CHALKLINE_SKIP_WEB");
    println!("cargo::rerun-if-env-changed=CHALKLINE_WASM_TOOLCHAIN");
    println!("cargo::rerun-if-env-changed=CARGO_PROFILE_WASM_RELEASE_LTO");
    if env::var_os("CHALKLINE_SKIP_WEB").is_some() {
        leave_out_app(&out)?;
    } else if let Some(toolchain) = toolchain()? {
        build_app(&toolchain, &root, &out, is_release)?;
    } else if is_release {
        return Err(NO_TOOLCHAIN.into());
    } else {
        println!("cargo::warning={NO_TOOLCHAIN}");
        // A path that never exists makes cargo look again next time, when the toolchain may be there.
        println!("cargo::rerun-if-changed={}", out.join("toolchain").display());
        leave_out_app(&out)?;
    }
    fs::write(out.join("start.js"), START)?;
    for font in FONTS {
        fs::copy(root.join("style/fonts").join(font), out.join(font))?;
    }
    println!("cargo::rerun-if-changed=../charts/outlines/outlines.txt");
    fs::copy(root.join("charts/outlines/outlines.txt"), out.join("outlines.txt"))?;
    let assets = ["outlines.txt", "index.html", "start.js", "app.js", "app_bg.wasm", "app.css", "icon.svg"];
    assets.into_iter().chain(FONTS).try_for_each(|name| compress(&out, name, is_release))
}

/// A debug build has no time for large files, and leaves an empty one in their place.
fn compress(out: &Path, name: &str, is_release: bool) -> Outcome<()> {
    let (plain, mut packed) = (fs::read(out.join(name))?, Vec::new());
    if is_release || plain.len() < 200_000 {
        let effort = BrotliEncoderParams { quality: if is_release { 11 } else { 1 }, lgwin: 24, ..Default::default() };
        brotli::BrotliCompress(&mut plain.as_slice(), &mut packed, &effort)?;
    }
    Ok(fs::write(out.join(format!("{name}.br")), packed)?)
}

/// The toolchain running this build if it has the target, else the one that `scripts/wasm-toolchain` installs.
fn toolchain() -> Outcome<Option<Toolchain>> {
    let own = Toolchain { cargo: env::var("CARGO")?.into(), rustc: env::var("RUSTC")?.into() };
    let folder = (env::var_os("CHALKLINE_WASM_TOOLCHAIN").map(PathBuf::from))
        .or_else(|| env::home_dir().map(|home| home.join(".cache/chalkline/wasm-toolchain")));
    let separate = folder.map(|folder| Toolchain { cargo: folder.join("bin/cargo"), rustc: folder.join("bin/rustc") });
    Ok([own].into_iter().chain(separate).find(|toolchain| {
        let answer = Command::new(&toolchain.rustc).args(["--print", "target-libdir", "--target", TARGET]).output();
        answer.is_ok_and(|answer| Path::new(String::from_utf8_lossy(&answer.stdout).trim()).is_dir())
    }))
}

fn build_app(toolchain: &Toolchain, root: &Path, out: &Path, is_release: bool) -> Outcome<()> {
    for source in ["app", "charts/src", "spec/src", "style", "Cargo.lock"] {
        // Relative, because several clones may share one target folder.
        println!("cargo::rerun-if-changed=../{source}");
    }
    // A folder of its own, because the outer cargo holds the lock on the usual one.
    let target_dir = out.ancestors().nth(4).unwrap_or(out).join("web");
    let profile = if is_release { "wasm-release" } else { "wasm-dev" };
    let status = Command::new(&toolchain.cargo)
        .args(["build", "--locked", "-p", "chalkline-app", "--target", TARGET, "--profile", profile])
        .current_dir(root)
        .env("CARGO_TARGET_DIR", &target_dir)
        .env("CARGO_BUILD_BUILD_DIR", &target_dir)
        .env("RUSTC", &toolchain.rustc)
        .env("RUSTFLAGS", "--cfg erase_components")
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()?;
    if !status.success() {
        return Err("The web app did not compile; its errors are above.".into());
    }
    let wasm = target_dir.join(TARGET).join(profile).join("chalkline-app.wasm");
    let mut bindings = Bindgen::new();
    // The functions' names are a quarter of its size.
    bindings.remove_name_section(is_release);
    bindings.input_path(wasm).out_name("app").web(true)?.typescript(false).generate(out)?;
    for page in ["index.html", "icon.svg"] {
        fs::copy(root.join("app").join(page), out.join(page))?;
    }
    let mut sheets = fs::read_dir(root.join("style"))?.map(|entry| Ok(entry?.path())).collect::<Outcome<Vec<_>>>()?;
    sheets.retain(|path| path.extension().is_some_and(|extension| extension == "css"));
    sheets.sort();
    let css = sheets.iter().map(fs::read_to_string).collect::<Result<Vec<_>, _>>()?;
    Ok(fs::write(out.join("app.css"), css.join("\n"))?)
}

fn leave_out_app(out: &Path) -> Outcome<()> {
    for file in ["app.js", "app_bg.wasm", "app.css", "icon.svg"] {
        fs::write(out.join(file), "")?;
    }
    let page =
        "<!doctype html><title>Chalkline</title><p>This build has no web app. Build it with <code>make run</code>.";
    Ok(fs::write(out.join("index.html"), page)?)
}
