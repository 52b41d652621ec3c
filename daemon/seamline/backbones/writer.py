"""A Llama-style model that writes on from prompts, in 8 bits on the CPU, several at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from seamline.arrays import Floats, Ints
from seamline.backbones import converted
from seamline.backbones.causal import CausalSpec
from seamline.backbones.causal_onnx import graphs_folder, published_weights
from seamline.backbones.onnx_session import open_session
from seamline.storage import replacing

# One pass over the weights serves this many texts. Each takes some 50 MB.
_AT_ONCE = 16


@dataclass
class Draft:
    prompt: list[int]
    """Without the start token."""
    most: int
    choose: Callable[[Floats], int]
    """The next token, from the logits."""
    written: list[int] = field(default_factory=list)
    done: bool = False


class Writer:
    def __init__(self, spec: CausalSpec) -> None:
        folder, self._end = graphs_folder(spec), spec.config()["eos_token_id"]
        files = [folder / name for name in ("writer.onnx", "output-layer.onnx", "start.npy")]
        converted.ensure(files, lambda: _convert(spec, *files))
        body, output_layer, start = files
        self._start = np.load(start)
        self._body, self._output_layer = open_session(body), open_session(output_layer)

    def write(self, drafts: Sequence[Draft]) -> Iterator[Draft]:
        """Yield a draft each time that it grows or ends. The others have no effect on it."""
        count, _, heads, _, width = self._start.shape
        room = 1 + max(len(draft.prompt) + draft.most for draft in drafts)
        memory = np.zeros((count, min(len(drafts), _AT_ONCE), heads, room, width), np.float32)
        memory[:, :, :, :1] = self._start
        waiting, active = list(drafts)[::-1], list[Draft]()
        while waiting or active:
            if waiting and len(active) < memory.shape[1]:
                slot, moved = len(active), [waiting.pop()]
                active += moved
                logits = self._read([moved[0].prompt], moved, memory[:, slot : slot + 1])
            else:
                moved = list(active)
                logits = self._read([d.written[-1:] for d in moved], moved, memory[:, : len(moved)])
            for draft, row in zip(moved, logits, strict=True):
                if (token := draft.choose(row)) != self._end:
                    draft.written.append(token)
                draft.done = token == self._end or len(draft.written) == draft.most
                yield draft
            for slot in [i for i, draft in enumerate(active) if draft.done][::-1]:
                memory[:, slot], active[slot] = memory[:, len(active) - 1], active[-1]
                active.pop()

    def _read(self, ids: list[list[int]], drafts: list[Draft], memory: Floats) -> Floats:
        """Each draft's next logits. `memory` grows in place."""
        latest: Ints = np.array([len(d.prompt) + len(d.written) for d in drafts], np.int32)
        binding = self._body.io_binding()
        binding.bind_cpu_input("ids", tokens := np.array(ids, np.int64))
        binding.bind_cpu_input("latest", latest)
        binding.bind_output("last")
        for number, part in enumerate(memory):
            where = "cpu", 0, np.float32, part.shape, part.ctypes.data
            binding.bind_input(f"memory{number}", *where)
            binding.bind_output(f"grown{number}", *where)
        self._body.run_with_iobinding(binding)
        last = binding.get_outputs()[0].numpy().reshape(*tokens.shape, -1)[None, :, -1]
        logits: Floats = self._output_layer.run(["logits"], {"last": last})[0][0]
        return logits


def _convert(spec: CausalSpec, body: Path, output_layer: Path, start: Path) -> None:
    from seamline.backbones import causal_graph

    with published_weights(spec, spec.fetched()) as weights:
        causal_graph.write_output_layer(spec.config(), weights, output_layer)
        memories = causal_graph.write_writer(spec.config(), weights, body)
    with replacing(start) as draft:
        np.save(draft, memories)
