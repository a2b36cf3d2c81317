// The protobuf message that the long connection speaks in.
import { BinaryReader, BinaryWriter, WireType } from '@bufbuild/protobuf/wire';

export interface Frame {
  seqId: bigint | string;
  logId: bigint | string;
  service: number;
  method: number;
  headers: Record<string, string>;
  payload: Uint8Array;
  /** Its other fields, which an answer echoes. */
  rest: [field: number, type: WireType, bytes: Uint8Array][];
}

export const [CONTROL, DATA] = [0, 1];

export const emptyFrame = (): Frame => ({
  seqId: 0n,
  logId: 0n,
  service: 0,
  method: CONTROL,
  headers: {},
  payload: new Uint8Array(),
  rest: [],
});

function decodeHeader(bytes: Uint8Array): Record<string, string> {
  const reader = new BinaryReader(bytes);
  const fields: string[] = [];
  while (reader.pos < reader.len) fields[reader.tag()[0]] = reader.string();
  return { [fields[1] ?? '']: fields[2] ?? '' };
}

export function decodeFrame(bytes: Uint8Array): Frame {
  const [reader, frame] = [new BinaryReader(bytes), emptyFrame()];
  while (reader.pos < reader.len) {
    const [field, type] = reader.tag();
    if (field === 1) frame.seqId = reader.uint64();
    else if (field === 2) frame.logId = reader.uint64();
    else if (field === 3) frame.service = reader.int32();
    else if (field === 4) frame.method = reader.int32();
    else if (field === 5) Object.assign(frame.headers, decodeHeader(reader.bytes()));
    else if (field === 8) frame.payload = reader.bytes();
    else frame.rest.push([field, type, reader.skip(type)]);
  }
  return frame;
}

export function encodeFrame({ seqId, logId, service, method, headers, payload, rest }: Frame): Uint8Array {
  const { Varint, LengthDelimited: Bytes } = WireType;
  const writer = new BinaryWriter();
  writer.tag(1, Varint).uint64(seqId).tag(2, Varint).uint64(logId);
  writer.tag(3, Varint).int32(service).tag(4, Varint).int32(method);
  for (const [key, value] of Object.entries(headers))
    writer.tag(5, Bytes).fork().tag(1, Bytes).string(key).tag(2, Bytes).string(value).join();
  for (const [field, type, bytes] of rest) writer.tag(field, type).raw(bytes);
  return (payload.length > 0 ? writer.tag(8, Bytes).bytes(payload) : writer).finish();
}
