"""The protobuf segments in which Bilibili's player loads danmaku."""

from collections.abc import Iterable
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message, message_factory

SEGMENT_SECONDS = 360

_Field = descriptor_pb2.FieldDescriptorProto
_FIELDS = {
    "id": (1, _Field.TYPE_INT64),
    "offset_ms": (2, _Field.TYPE_INT32),
    "mode": (3, _Field.TYPE_INT32),
    "sender": (6, _Field.TYPE_STRING),
    "text": (7, _Field.TYPE_STRING),
    "sent": (8, _Field.TYPE_INT64),
    "weight": (9, _Field.TYPE_INT32),
    "pool": (11, _Field.TYPE_INT32),
    "cid": (26, _Field.TYPE_INT64),
}


def _segment_class() -> Any:
    schema = descriptor_pb2.FileDescriptorProto(name="danmaku.proto", syntax="proto3")
    item = schema.message_type.add(name="Item")
    for name, (number, field_type) in _FIELDS.items():
        item.field.add(name=name, number=number, type=field_type)
    schema.message_type.add(name="Segment").field.add(
        name="items", number=1, type_name="Item", label=_Field.LABEL_REPEATED
    )
    pool = descriptor_pool.DescriptorPool()
    pool.Add(schema)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("Segment"))


_Segment = _segment_class()


def decode_segment(content: bytes) -> list[dict[str, Any]]:
    """A segment's items, not yet scrubbed. A field that was left out is 0 or empty."""
    try:
        segment = _Segment.FromString(content)
    except message.DecodeError as error:
        raise ValueError("not a danmaku segment") from error
    return [{name: getattr(item, name) for name in _FIELDS} for item in segment.items]


def encode_segment(items: Iterable[dict[str, Any]]) -> bytes:
    content: bytes = _Segment(items=items).SerializeToString()
    return content
