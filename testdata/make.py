"""Write the made-up files of this directory again: python3 testdata/make.py"""

import math
import random
import struct
import zlib
from collections.abc import Iterable
from pathlib import Path

HERE = Path(__file__).parent
Point = tuple[float, float]
Face = tuple[float, float, float]
WIDTH, HEIGHT = 320, 240


def write(name: str, lines: Iterable[str]) -> None:
    path = HERE / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(line + "\n" for line in lines), newline="\n")


def scores(rng: random.Random) -> None:
    """Two systems on 24 enrolled subjects and 12 strangers per set. One site is harder than the other."""
    sites = {f"s{number:02}": ("north", "south")[number % 2] for number in range(1, 73)}
    write("subjects.csv", ["subject,site", *(f"{subject},{site}" for subject, site in sites.items())])
    for name, people in ("dev", list(sites)[:36]), ("eval", list(sites)[36:]):
        probes = [(person, take) for person in people[:24] for take in range(1, 6)]
        probes += [(person, 1) for person in people[24:]]
        ease = {person: rng.gauss(0, 0.3) - 0.4 * (sites[person] == "south") for person in people}
        trials = [(model, *probe, rng.gauss(0, 0.8)) for model in people[:24] for probe in probes]
        for system, gap in ("pca", 3.0), ("cnn", 4.3):
            rows = []
            for model, person, take, luck in trials:
                score = luck + rng.gauss(0, 0.6) + (gap + ease[person] + 0.4 * luck) * (model == person)
                rows.append(f"{model} {person} {person}/{take} {0.1 + 0.1 * score:.4f}")
            write(f"results/{system}/scores-{name}", rows)


def trial_list(rng: random.Random) -> None:
    trials = [(f"spk{rng.randrange(20):02}", f"utt{number:03}", number % 4 == 0) for number in range(200)]
    write("trials/key.txt", (f"{a} {b} {'target' if same else 'nontarget'}" for a, b, same in trials))
    rng.shuffle(trials)
    write("trials/scores.txt", (f"{a} {b} {rng.gauss(4 if same else -4, 2.8):.3f}" for a, b, same in trials))


def spoofing(rng: random.Random) -> None:
    """A verifier that attacks fool, and a countermeasure that cannot tell impostors from targets."""
    kinds = [("target", "-", 3, 2.0)] * 2 + [("nontarget", "-", -2, 2.0)] * 2
    kinds += [("spoof", "replay", 2, -0.5), ("spoof", "synthesis", 1, -2)]
    rows = [f"{label},{kind},{rng.gauss(asv, 1.2):.3f},{rng.gauss(cm, 1):.3f}" for label, kind, asv, cm in kinds * 50]
    write("spoofing.csv", ["label,attack_type,asv,cm", *rows])


def qualities(rng: random.Random) -> None:
    """One measure that follows the weaker system's genuine scores, and one that hardly does."""
    rows = [f"s{number:02},100,100" for number in range(1, 73)]
    for name in "dev", "eval":
        for line in (HERE / f"results/pca/scores-{name}").read_text().splitlines():
            model, person, probe, score = line.split()
            if model == person:
                rows.append(f"{probe},{rng.gauss(20 + 80 * float(score), 6):.1f},{rng.gauss(50, 10):.1f}")
    write("quality.csv", ["sample,sharpness,brightness", *rows])


def photograph(name: str, faces: list[Face]) -> None:
    def colour(x: int, y: int) -> int:
        for cx, cy, radius in faces:
            u, v = (x - cx) / (0.75 * radius), (y - cy) / radius
            if u * u + v * v <= 1:
                is_eye = math.hypot(abs(u) - 0.4, v + 0.2) < 0.12
                return 3 if is_eye or (abs(u) < 0.35 and abs(v - 0.5) < 0.04) else 2
        return int(y > 0.7 * HEIGHT)

    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    pixels = b"".join(bytes([0, *(colour(x, y) for x in range(WIDTH))]) for y in range(HEIGHT))
    chunks = [
        chunk(b"IHDR", struct.pack(">IIBBBBB", WIDTH, HEIGHT, 8, 3, 0, 0, 0)),
        chunk(b"PLTE", bytes.fromhex("dde3ea b9c2b0 c99a76 40302a")),
        chunk(b"IDAT", zlib.compress(pixels, 9)),
        chunk(b"IEND", b""),
    ]
    (HERE / name).parent.mkdir(parents=True, exist_ok=True)
    (HERE / name).write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(chunks))


def detect(rng: random.Random, faces: list[Face], blur: float) -> list[tuple[int, int, int, int, float]]:
    found = [(*face, rng.gauss(1.4, 0.5)) for face in faces if rng.random() > blur]
    for _ in range(rng.randrange(int(25 * blur) + 1)):
        found.append((rng.uniform(30, 290), rng.uniform(30, 210), rng.uniform(15, 35), rng.gauss(0.5, 0.4)))
    boxes = []
    for x, y, radius, score in found:
        left, top = x - radius * rng.gauss(0.72, blur), y - radius * rng.gauss(0.92, blur)
        boxes.append((round(left), round(top), round(1.45 * radius), round(1.85 * radius), round(score, 3)))
    return boxes


def detections(rng: random.Random) -> None:
    images: dict[str, list[Face]] = {}
    for number in range(1, 21):
        places = rng.sample([45, 120, 200, 285], rng.randint(1, 4))
        images[f"img_{number:02}"] = [(x, rng.randint(30, 200), rng.randint(20, 45)) for x in places]
    for name, faces in images.items():
        photograph(f"faces/originalPics/{name}.png", faces)
    for fold in 1, 2:
        rows = []
        for name, faces in list(images.items())[fold - 1 :: 2]:
            rows += [name, str(len(faces)), *(f"{r} {0.75 * r} 1.570796 {x} {y} 1" for x, y, r in faces)]
        write(f"faces/folds/fold-{fold}-ellipseList.txt", rows)
    for system, blur in ("cascade", 0.2), ("cnn", 0.08):
        rows = []
        for name, faces in images.items():
            boxes = detect(rng, faces, blur)
            rows += [name, str(len(boxes)), *(" ".join(map(str, box)) for box in boxes)]
        write(f"faces/{system}.txt", rows)
    truth, windows = [], []
    for name, faces in images.items():
        truth += [f"{name}.png {x - 0.75 * r:.0f} {y - r} {x + 0.75 * r:.0f} {y + r}" for x, y, r in faces]
        for x, y, width, height, score in detect(rng, faces, 0.15):
            for step in 0, 4:
                corners = f"{x + step} {y} {x + step + width} {y + height}"
                windows.append(f"{name}.png {corners} {score - step / 20:.3f}")
    write("faces/boxes.txt", truth)
    write("faces/windows.txt", windows)


def face_shape() -> list[Point]:
    """68 points in iBUG's order."""

    def arc(centre: Point, radii: Point, degrees: Iterable[float]) -> list[Point]:
        angles = map(math.radians, degrees)
        return [(centre[0] - radii[0] * math.cos(a), centre[1] - radii[1] * math.sin(a)) for a in angles]

    shape = arc((0, -20), (70, 95), (-11.25 * step for step in range(17)))
    shape += [point for x in (-33, 33) for point in arc((x, -33), (24, 12), range(30, 151, 30))]
    shape += [(0, -25 + 11 * step) for step in range(4)] + arc((0, 13), (15, 7), range(-30, -151, -30))
    shape += [point for x in (-31, 31) for point in arc((x, -22), (13, 5), range(0, 360, 60))]
    return shape + arc((0, 42), (27, 13), range(0, 360, 30)) + arc((0, 42), (19, 4), range(0, 360, 45))


def landmarks(rng: random.Random) -> None:
    def moved(shape: list[Point], spread: float, on_jaw: float) -> list[Point]:
        spreads = [spread * (on_jaw if index < 17 else 1) for index in range(len(shape))]
        return [(rng.gauss(x, s), rng.gauss(y, s)) for (x, y), s in zip(shape, spreads, strict=True)]

    truth = {}
    for number in range(1, 31):
        size, left, top = rng.uniform(0.9, 1.2), rng.uniform(160, 200), rng.uniform(120, 160)
        truth[f"{number:03}_1_1"] = moved([(left + size * x, top + size * y) for x, y in face_shape()], 0.5, 1)
    methods = {"truth": truth}
    for method, spread in ("asm", 2.6), ("aam", 1.7):
        fits = {name: moved(shape, spread * rng.lognormvariate(0, 0.45), 2) for name, shape in truth.items()}
        methods[method] = fits
    for method, shapes in methods.items():
        rows = (",".join([name, *(f"{x:.1f},{y:.1f}" for x, y in shape)]) for name, shape in shapes.items())
        write(f"landmarks/{method}.csv", rows)


def vector(rng: random.Random, centre: list[float], spread: float) -> list[float]:
    return [rng.gauss(value, spread) for value in centre]


def features(rng: random.Random) -> None:
    rows = []
    for person in range(1, 31):
        centre = vector(rng, [0] * 12, 1)
        for visit in range(1, 5):
            values = (f"{value:.3f}" for value in vector(rng, centre, 0.7))
            rows.append(",".join([f"{person:03}_{visit}_1.jpg", *values]))
    write("features.csv", rows)
    write("feature-cameras.txt", ["door", "door", "hall", "hall"] * 30)
    trials = []
    for person in range(1, 31):
        for first, second in (1, 2), (1, 3), (2, 4), (3, 4):
            other = rng.choice([number for number in range(1, 31) if number != person])
            trials += [f"{int(b == person)} {person:03}_{first}_1.jpg {b:03}_{second}_1.jpg" for b in (person, other)]
    write("feature-trials.txt", trials)


def faults(rng: random.Random) -> None:
    """Two systems on five photographs of 60 people, with faults to find. The new system fails in the dark."""
    faces = {f"p{number:02}": vector(rng, [0] * 48, 1) for number in range(1, 61)}
    faces["p52"] = faces["p08"]
    shown = {"p14/2.jpg": "p37", "p23/4.jpg": "p05"}
    table = ["sample,camera,light,age"]
    old: list[str] = []
    new: list[str] = []
    for person in faces:
        age = rng.randrange(18, 60)
        for name in (f"{person}/{number}.jpg" for number in range(1, 6)):
            camera, light = rng.choice(["phone", "kiosk", "kiosk", "cctv"]), rng.choice(["day", "day", "night"])
            spread = 2.6 if person == "p41" else 0.8 if name in shown else 1.5 if camera == "cctv" else 0.8
            sample = vector(rng, faces[shown.get(name, person)], spread)
            table.append(f"{name},{camera},{light},{age + rng.randrange(12)}")
            for rows, values in (old, sample), (new, vector(rng, sample, 1.3 if light == "night" else 0.1)):
                rows.append(",".join([name, *(f"{value:.1f}" for value in values)]))
    for name, lines in ("samples", table), ("old", old), ("new", new):
        write(f"faults/{name}.csv", lines)


def searches(rng: random.Random) -> None:
    """The five best candidates of 400 searches among 200 people, as an index finds them. Half have no mate."""
    faces = {f"p{number:03}": vector(rng, [0] * 24, 1) for number in range(600)}
    gallery = {person: vector(rng, faces[person], 0.5) for person in list(faces)[:200]}
    write("searches/gallery.txt", gallery)
    for start, name in (200, "dev"), (400, "eval"):
        rows = ["search,subject,camera,candidate,distance"]
        for number, person in enumerate([*gallery, *list(faces)[start : start + 200]]):
            camera = rng.choice(["gate", "cctv"])
            probe = vector(rng, faces[person], 0.6 if camera == "gate" else 0.9)
            unit = [value / math.hypot(*probe) for value in probe]
            found = sorted(
                (math.dist(unit, [x / math.hypot(*each) for x in each]), who) for who, each in gallery.items()
            )
            rows += (f"q{number},{person},{camera},{who},{distance:.3f}" for distance, who in found[:5])
        write(f"searches/{name}.csv", rows)


def gestures(rng: random.Random) -> None:
    spreads = {"swipe": 0.55, "pinch": 0.8, "circle": 0.35, "push": 0.7, "wave": 0.45}
    write("gestures/eer.csv", ["gesture,eer", *(f"{g},{rng.gauss(20 * s * s, 1.5):.1f}" for g, s in spreads.items())])
    rows, subjects = [], []
    for gesture, spread in spreads.items():
        motion = vector(rng, [0] * 8, 1)
        for person in range(1, 7):
            centre = vector(rng, motion, 0.7)
            for _ in range(4):
                sample = vector(rng, centre, 0.6 * spread)
                rows.append(",".join([gesture, *(f"{value / math.hypot(*sample):.4f}" for value in sample)]))
                subjects.append(f"p{person}")
    write("gestures/embeddings.csv", rows)
    write("gestures/subjects.txt", subjects)


if __name__ == "__main__":
    for make in scores, trial_list, spoofing, qualities, detections, landmarks, features, faults, searches, gestures:
        make(random.Random(1))
