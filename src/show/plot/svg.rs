//! A scene as SVG, in which text stays text.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{Markup, html};

use super::scene::{Owner, Path, Photo, Primitive, Rgba, Scene, Text};

pub fn encode(scene: &Scene) -> String {
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}\n",
        markup(scene).into_string()
    )
}

pub fn markup(scene: &Scene) -> Markup {
    let (width, height) = (short(scene.width), short(scene.height));
    html! {
        svg xmlns="http://www.w3.org/2000/svg" width={ (width) "pt" } height={ (height) "pt" }
            viewBox={ "0 0 " (width) " " (height) } stroke-linejoin="round"
            font-family=(scene.font.families) {
            rect width=(width) height=(height) fill="#fff" {}
            @for items in scene.items.chunk_by(|a, b| a.owner == b.owner) {
                @let (part, series, entry) = match items[0].owner {
                    Owner::Frame => (None, None, None),
                    Owner::Ticks => (Some("ticks"), None, None),
                    Owner::Guide => (Some("lines"), None, None),
                    Owner::Series(index) => (Some("lines"), Some(index), None),
                    Owner::Markers(index) => (Some("markers"), Some(index), None),
                    Owner::LegendBox => (Some("legend"), None, None),
                    Owner::LegendEntry(index) => (Some("legend"), None, Some(index)),
                };
                g class=[part] data-series=[series] data-legend=[entry] {
                    @for item in items {
                        @match &item.drawn {
                            Primitive::Photo(drawn) => (photo(drawn)),
                            Primitive::Path(drawn) => (path(drawn)),
                            Primitive::Text(drawn) => (text(drawn)),
                        }
                    }
                }
            }
        }
    }
}

/// Rounds to two decimals, which is finer than anything is positioned.
pub fn short(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}

fn color(ink: Rgba) -> String {
    let [red, green, blue] = ink.rgb;
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn path(path: &Path) -> Markup {
    let points: Vec<_> = path
        .points
        .iter()
        .map(|&(x, y)| format!("{},{}", short(x), short(y)))
        .collect();
    let data = format!(
        "M{}{}",
        points.join(" "),
        if path.is_closed { "Z" } else { "" }
    );
    let opacity = (path.ink.opacity < 1.0).then_some(path.ink.opacity);
    let Some(stroke) = path.stroke else {
        return html! { path d=(data) fill=(color(path.ink)) opacity=[opacity] {} };
    };
    let dashes: Vec<_> = stroke
        .dash_lengths()
        .iter()
        .map(|&length| short(length.into()).to_string())
        .collect();
    html! {
        path d=(data) fill="none" stroke=(color(path.ink)) stroke-width=(short(stroke.width.into())) opacity=[opacity]
            stroke-dasharray=[(!dashes.is_empty()).then(|| dashes.join(" "))] {}
    }
}

fn photo(photo: &Photo) -> Markup {
    html! {
        image x=(short(photo.at.0)) y=(short(photo.at.1)) width=(short(photo.size.0)) height=(short(photo.size.1))
            preserveAspectRatio="none" href={ "data:image/jpeg;base64," (BASE64_STANDARD.encode(&*photo.jpeg)) } {}
    }
}

fn text(text: &Text) -> Markup {
    let (x, y) = (short(text.at.0), short(text.at.1));
    let anchor = [None, Some("middle"), Some("end")][(2.0 * text.anchor) as usize];
    html! {
        text x=(x) y=(y) font-size=(short(text.size)) fill=(color(text.ink)) text-anchor=[anchor]
            transform=[text.is_turned.then(|| format!("rotate(-90 {x} {y})"))] { (text.text) }
    }
}
