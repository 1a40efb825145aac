//! Values as Python prints them, such as `tensor(0.5)`, `[0.5]` and `np.float32(0.5)`.

use memchr::memmem;

/// The value inside such a wrapper, or None if `text` is not wrapped.
pub fn unwrapped(text: &[u8]) -> Option<&[u8]> {
    let mut value = text;
    if let Some(call) = text.strip_suffix(b")") {
        let (name, arguments) = call.split_at(memchr::memchr(b'(', call)?);
        if !is_wrapper(name) {
            return None;
        }
        value = without_keywords(&arguments[1..]);
    } else if let Some(flag) = text.strip_prefix(b"np.") {
        return flag.strip_suffix(b"_");
    }
    while let [b'[', inner @ .., b']'] = value {
        value = inner.trim_ascii();
    }
    (value.len() < text.len()).then_some(value)
}

fn is_wrapper(name: &[u8]) -> bool {
    let name = name
        .strip_prefix(b"np.")
        .or(name.strip_prefix(b"numpy."))
        .unwrap_or(name);
    let without_bits = &name[..name
        .iter()
        .take_while(|byte| !byte.is_ascii_digit())
        .count()];
    matches!(
        without_bits,
        b"tensor" | b"tf.Tensor" | b"array" | b"Array" | b"float" | b"int" | b"uint"
    )
}

/// The first of `arguments`, if the others are such as `device='cuda:0'`.
fn without_keywords(arguments: &[u8]) -> &[u8] {
    let Some(equals) = memchr::memchr(b'=', arguments) else {
        return arguments;
    };
    memchr::memrchr(b',', &arguments[..equals]).map_or(arguments, |comma| &arguments[..comma])
}

const CALLS: [&[u8]; 2] = [b"ensor(", b"rray("];

pub fn has_calls(text: &[u8]) -> bool {
    CALLS.iter().any(|call| memmem::find(text, call).is_some())
}

/// Shortens `tensor(0.5, device='cuda:0')` to `tensor(0.5)` and spaces, since the comma and the
/// space in it are seldom quoted.
pub fn blank_keywords(text: &mut [u8]) {
    for call in CALLS {
        let mut start = 0;
        while let Some(offset) = memmem::find(&text[start..], call) {
            start += offset + call.len();
            let length = length_of_arguments(&text[start..]).unwrap_or(0);
            let kept = without_keywords(&text[start..start + length]).len();
            if kept < length {
                text[start + kept] = b')';
                text[start + kept + 1..=start + length].fill(b' ');
            }
        }
    }
}

/// Where the bracket closes that was opened before `text`, if it does so soon and on this line.
fn length_of_arguments(text: &[u8]) -> Option<usize> {
    let mut depth = 1;
    let mut line = text
        .iter()
        .take(200)
        .take_while(|byte| !b"\r\n".contains(byte));
    line.position(|&byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_value_is_unwrapped() {
        for text in [
            "tensor(0.5)",
            "tensor([0.5], grad_fn=<AddBackward0>)",
            "[[0.5]]",
            "np.float32(0.5)",
            "array([0.5], dtype=float32)",
            "tf.Tensor(0.5, shape=(), dtype=float32)",
        ] {
            assert_eq!(unwrapped(text.as_bytes()), Some(&b"0.5"[..]), "{text}");
        }
        assert_eq!(
            unwrapped(b"tensor([0.5, 0.1], device='cpu')"),
            Some(&b"0.5, 0.1"[..])
        );
        assert_eq!(
            [unwrapped(b"img(1)"), unwrapped(b"(1)"), unwrapped(b"0.5")],
            [None; 3]
        );
    }

    #[test]
    fn keywords_are_blanked_in_place() {
        let mut text = *b"tensor(1, a=()),tensor(2)\ntensor(3, b=\n)";
        blank_keywords(&mut text);
        assert_eq!(&text, b"tensor(1)      ,tensor(2)\ntensor(3, b=\n)");
    }
}
