"""Geometry on the graphics card. Small meshes share pages, so that one call can draw many of them.

The pool grows and shrinks by whole pages, and so nothing in it is ever copied.
"""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from raygrip.scene.columns import grown

from ..plan.packing import FACES, SECOND_END, SHAPES, SLOT, Packing
from .objects import Buffer, VertexArray
from .spans import Spans

PAGE_VERTICES, PAGE_FACES = 1 << 16, 1 << 17
SMALL = 8
"""A mesh shares a page if this many of it would fit."""


class Page:
    """A buffer for each of some parts, so that one can change alone."""

    def __init__(self, parts: int, step: int) -> None:
        self.parts, self.step, self.shared = parts, step, bool(parts & 1 << SLOT)
        self.array = VertexArray()
        self.buffers = {part: Buffer() for part in SHAPES if parts & 1 << part}
        self.vertices, self.faces = Spans(PAGE_VERTICES), Spans(PAGE_FACES)
        self.tenants = 0
        for part, buffer in self.buffers.items():
            if part == FACES:
                self.array.attach_faces(buffer)
            elif step:
                self.array.attach(buffer, *SHAPES[part], part, step=step)
                self.array.attach(buffer, *SHAPES[part], SECOND_END[part], step=step, start=1)
            else:
                self.array.attach(buffer, *SHAPES[part], part)
            if self.shared:
                buffer.reserve((PAGE_FACES if part == FACES else PAGE_VERTICES) * _row_bytes(part))

    @property
    def nbytes(self) -> int:
        return sum(buffer.size for buffer in self.buffers.values())

    def delete(self) -> None:
        self.array.delete()
        for buffer in self.buffers.values():
            buffer.delete()


@dataclass(slots=True)
class _Tenant:
    packing: Packing
    page: Page
    vertex: int = 0
    face: int = 0
    unsent: dict[int, int] = field(default_factory=dict)
    """The parts that are not whole, each with its next row."""


class Pool:
    """`pieces` has the columns that draw_calls.py names, for each slot. They are 0 until it is whole."""

    def __init__(self) -> None:
        self.pieces = np.zeros((0, 4), np.int32)
        self.radii = np.zeros(0, np.float32)
        self.nbytes = 0
        self.pages: dict[int, list[Page]] = {}
        """The shared ones, by their parts."""
        self._tenants: dict[int, _Tenant] = {}
        self._news: dict[int, Packing] = {}

    def put(self, slot: int, packing: Packing | None) -> None:
        """Note what the slot has now, which `send` then brings to the card."""
        if slot >= len(self.pieces):
            self.pieces, self.radii = grown(self.pieces, 2 * slot + 1), grown(self.radii, 2 * slot + 1)
        self.pieces[slot] = 0
        if packing is None:
            self._news.pop(slot, None)
            self._evict(slot)
        else:
            self._news[slot] = packing

    def send(self, slot: int, budget: float) -> bool:
        """Send about so many bytes at most of what the slot lacks. Returns whether it is whole."""
        if slot in self._news:
            self._settle(slot, self._news[slot])
            del self._news[slot]
        tenant = self._tenants[slot]
        for part in list(tenant.unsent):
            budget -= self._send_part(slot, tenant, part, budget)
            if part in tenant.unsent:
                return False
        attributes = tenant.page.parts & ~(1 << FACES)
        self.pieces[slot] = tenant.page.array.handle, attributes, 3 * tenant.face, tenant.packing.count
        self.radii[slot] = min(tenant.packing.form.margin, 1e38)
        return True

    def _send_part(self, slot: int, tenant: _Tenant, part: int, budget: float) -> int:
        """Returns the bytes that it sent."""
        packing, page, start = tenant.packing, tenant.page, tenant.unsent[part]
        buffer, row_bytes = page.buffers[part], _row_bytes(part)
        base, count = (tenant.face, packing.faces) if part == FACES else (tenant.vertex, packing.vertices)
        end = int(min(count, start + 1 + max(budget, 0) / row_bytes))
        rows = np.full(end - start, slot, np.float32) if part == SLOT else packing.rows(part, start, end)
        if part == FACES and tenant.vertex:
            rows = rows + tenant.vertex
        self.nbytes -= buffer.size
        if page.shared or start:
            buffer.patch((base + start) * row_bytes, rows)
        elif end == count:
            buffer.write(rows)
        else:
            buffer.reserve(count * row_bytes)
            buffer.patch(0, rows)
        self.nbytes += buffer.size
        tenant.unsent[part] = end
        if end == count:
            del tenant.unsent[part]
        return rows.nbytes

    def _settle(self, slot: int, packing: Packing) -> None:
        """Find it a place, which is the old one if that will do, and note what must be sent there."""
        parts, tenant = _parts_of(packing), self._tenants.get(slot)
        if tenant is None or not _suits(tenant, packing, parts):
            self._evict(slot)
            tenant = self._tenants[slot] = self._place(packing, parts)
            tenant.page.tenants += 1
        else:
            parts &= ~packing.kept_from(tenant.packing)
            tenant.packing = packing
        tenant.unsent |= {part: 0 for part in SHAPES if parts & 1 << part}

    def _place(self, packing: Packing, parts: int) -> _Tenant:
        if not parts & 1 << SLOT:
            return _Tenant(packing, self._new_page(parts, packing.step))
        pages = self.pages.setdefault(parts, [])
        for page in pages:
            vertex, face = page.vertices.find(packing.vertices), page.faces.find(packing.faces)
            if vertex is not None and face is not None:
                break
        else:
            page, vertex, face = self._new_page(parts, 0), 0, 0
            pages.append(page)
        page.vertices.take(vertex, packing.vertices)
        page.faces.take(face, packing.faces)
        return _Tenant(packing, page, vertex, face)

    def _new_page(self, parts: int, step: int) -> Page:
        page = Page(parts, step)
        self.nbytes += page.nbytes
        return page

    def _evict(self, slot: int) -> None:
        if (tenant := self._tenants.pop(slot, None)) is None:
            return
        page = tenant.page
        page.tenants -= 1
        if page.shared:
            page.vertices.give_back(tenant.vertex, tenant.packing.vertices)
            page.faces.give_back(tenant.face, tenant.packing.faces)
            if page.tenants or len(self.pages[page.parts]) == 1:  # the last is kept for the next mesh
                return
            self.pages[page.parts].remove(page)
        self.nbytes -= page.nbytes
        page.delete()


def _parts_of(packing: Packing) -> int:
    """The vertices of a shared page name their slots, as a shader cannot tell the draws of one call apart."""
    if packing.form.faces is None:
        return packing.parts
    small = 0 < packing.faces <= PAGE_FACES // SMALL and packing.vertices <= PAGE_VERTICES // SMALL
    return packing.parts | 1 << FACES | small << SLOT


def _suits(tenant: _Tenant, packing: Packing, parts: int) -> bool:
    page, old = tenant.page, tenant.packing
    same_size = (old.vertices, old.faces) == (packing.vertices, packing.faces)
    return page.parts == parts and page.step == packing.step and (same_size or not page.shared)


def _row_bytes(part: int) -> int:
    width, kind = SHAPES[part]
    return width * kind.itemsize
