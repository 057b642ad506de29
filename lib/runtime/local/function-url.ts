import { createServer, type IncomingMessage } from "node:http";
import * as z from "zod";
import type { UrlEvent } from "../../core/aws/http.ts";
import { jsonResponse } from "../../core/aws/http.ts";
import { type Service, serve } from "./loopback.ts";

const MAX_PAYLOAD_BYTES = 6 * 1024 * 1024;
/** Lambda passes these as text whatever their bytes, and any other type, forms too, in base64. */
const TEXT_TYPES = /^(text\/|application\/(json|xml|javascript)\b)/i;

const resultSchema = z.object({
  statusCode: z.int().min(200).max(599),
  headers: z.record(z.string(), z.string()).optional(),
  body: z.string().optional(),
  isBase64Encoded: z.boolean().optional(),
});

type Invoke = (event: UrlEvent) => Promise<unknown>;

/** Serves a function as a Lambda function URL does, in payload format 2.0. */
export function serveFunctionUrl(invoke: Invoke, onError: (error: unknown) => void): Promise<Service> {
  async function answer(request: IncomingMessage): Promise<unknown> {
    const body = await bodyOf(request);
    const event = body && eventOf(request, body);
    if (event && Buffer.byteLength(JSON.stringify(event)) <= MAX_PAYLOAD_BYTES) return invoke(event);
    return jsonResponse(413, { error: "too-large", reason: "the request is larger than Lambda's limit of 6 MB" });
  }

  return serve(
    createServer(async (request, response) => {
      try {
        const { statusCode, headers, body = "", isBase64Encoded } = resultSchema.parse(await answer(request));
        response.writeHead(statusCode, headers).end(Buffer.from(body, isBase64Encoded ? "base64" : "utf8"));
      } catch (error) {
        if (request.complete) onError(error);
        response.writeHead(502).end("Internal Server Error");
      }
    }),
  );
}

/** Undefined when it is too large. It is read to its end even then, or a client would see a reset and no answer. */
async function bodyOf(request: IncomingMessage): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request) {
    bytes += chunk.length;
    if (bytes <= MAX_PAYLOAD_BYTES) chunks.push(chunk);
  }
  return bytes <= MAX_PAYLOAD_BYTES ? Buffer.concat(chunks) : undefined;
}

function eventOf({ method = "GET", url = "/", headersDistinct }: IncomingMessage, body: Buffer): UrlEvent {
  const headers = Object.fromEntries(Object.entries(headersDistinct).map(([name, all]) => [name, all?.join(",")]));
  const isText = TEXT_TYPES.test(headers["content-type"] ?? "");
  return {
    rawPath: url.split("?")[0] ?? "/",
    headers,
    requestContext: { http: { method } },
    ...(body.length > 0 && { body: body.toString(isText ? "utf8" : "base64") }),
    isBase64Encoded: body.length > 0 && !isText,
  };
}
