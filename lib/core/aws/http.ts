import type { APIGatewayProxyEventV2, APIGatewayProxyStructuredResultV2 } from "aws-lambda";

export interface HttpRequest {
  method: string;
  path: string;
  /** Names are in lower case. */
  headers: Record<string, string | undefined>;
  body: Buffer;
}

export type HttpResponse = APIGatewayProxyStructuredResultV2;

/** The part of a function URL's event, in payload format 2.0, that is read. */
export type UrlEvent = Pick<APIGatewayProxyEventV2, "rawPath" | "headers" | "body" | "isBase64Encoded"> & {
  requestContext: { http: { method: string } };
};

export const httpRequest = (event: UrlEvent): HttpRequest => ({
  method: event.requestContext.http.method,
  path: event.rawPath,
  headers: event.headers,
  body: Buffer.from(event.body ?? "", event.isBase64Encoded ? "base64" : "utf8"),
});

export const jsonResponse = (statusCode: number, body: object, headers: Record<string, string> = {}): HttpResponse => ({
  statusCode,
  headers: { "content-type": "application/json", ...headers },
  body: JSON.stringify(body),
});
