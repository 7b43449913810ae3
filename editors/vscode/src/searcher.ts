/** Searching through `palace serve`, which starts at the first search, and again after it has died. */

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

export interface Results {
  rooms: {
    name: string;
    matches: { filePath: string; lineNumber: number; symbol: string | null; snippet: string }[];
  }[];
  index: { complete: boolean };
}

export class Searcher {
  private client: Promise<Client> | undefined;

  constructor(
    private readonly program: string,
    private readonly root: string,
  ) {}

  async search(query: string, limit: number): Promise<Results> {
    this.client ??= this.connect();
    const reply = await (await this.client).callTool({
      name: "search_mind_palace",
      arguments: { query, limit },
    });
    const text = (reply.content as { text: string }[])[0]?.text ?? "";
    if (reply.isError) {
      throw new Error(text);
    }
    return JSON.parse(text);
  }

  dispose(): void {
    this.client?.then((client) => client.close()).catch(() => undefined);
  }

  private async connect(): Promise<Client> {
    const client = new Client({ name: "mind-palace-editor", version: "2" }); // this name is answered in JSON
    client.onclose = () => {
      this.client = undefined;
    };
    const env = process.env as Record<string, string>;
    await client.connect(
      new StdioClientTransport({ command: this.program, args: ["serve", "--root", this.root], env }),
    );
    return client;
  }
}
