"""Write so many million rows with distinct scores: billion.py MILLIONS | evaluate -d - --max-memory 1G

One row in a thousand is genuine. Impostor scores are even from 0 to 1 and genuine ones from 0.9 to 1.9, so
the EER is 5%. Each million rows differs from the last only in its final digits, which keeps this quick.
"""

import sys

import numpy as np

ROWS = 1_000_000


def main(millions: int) -> None:
    rng = np.random.default_rng(0)
    impostor = [f"0 0.{step:06}0" for step in range(ROWS) if step % 1000]
    genuine = [f"1 {0.9 + step / 1000:.6f}5" for step in range(1000)]
    text = "".join(f"{row}0000\n" for row in rng.permutation(impostor + genuine))
    block = np.frombuffer(text.encode(), np.uint8).reshape(ROWS, -1).copy()
    endings = block[:, -5:-1].view(np.uint32)
    for million in range(millions):
        endings[:] = np.frombuffer(f"{million:04}".encode(), np.uint32)
        sys.stdout.buffer.write(block.data)


if __name__ == "__main__":
    main(int(sys.argv[1]))
