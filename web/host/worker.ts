// The engine's host in the browser. The playground, a lesson and a shared link each get a worker of
// their own, so none can reach another's data.

import { readLesson, readProgress } from "./course.js";
import init, { Engine, outline } from "./engine.js";
import { Keeper } from "./keeper.js";
import { describe, type Place, type Request, send } from "./messages.js";
import { watcher } from "./watcher.js";

class Host {
  private readonly engine = new Engine();
  private readonly files = new Map<string, File>();
  /** Only the playground has one. */
  private keeper: Keeper | undefined;

  async handle(request: Request): Promise<void> {
    if ("run" in request) {
      const { script, language, token } = request.run;
      const run = (): unknown => this.engine.run(script, language, this.readFile, watch(token));
      const outcome = this.keeper ? await this.keeper.keep(run) : { ran: run() };
      send({ status: this.engine.status() });
      for (const { name, bytes } of this.engine.takeFiles()) {
        send({ exported: new File([bytes], name) });
      }
      send(outcome);
    } else if ("draw" in request) {
      await this.keeper?.catchUp();
      send({ status: this.engine.status() });
      send({ drew: this.engine.scene(request.draw.view, watch(request.draw.token)) });
    } else if ("open" in request) {
      await this.open(request.open.place, request.open.token);
    } else if ("offer" in request) {
      this.files.set(request.offer.name, request.offer);
    } else if ("pack" in request) {
      send({ packed: new Blob([this.engine.historyFile(request.pack)]) });
    } else if ("readLesson" in request) {
      send({ course: readLesson(request.readLesson) });
    } else if ("readProgress" in request) {
      send({ course: readProgress(request.readProgress) });
    } else if ("stopSaving" in request) {
      this.keeper?.stopSaving("You chose to carry on without saving.", true);
    } else {
      await this.keeper?.open(true);
    }
  }

  private async open(place: Place, token: string): Promise<void> {
    if ("playground" in place) {
      this.keeper = new Keeper(this.engine);
      await this.keeper.open(false);
      return;
    }
    if ("outline" in place || "lesson" in place) {
      send({ course: { outline: outline() } });
    }
    try {
      const transcript = this.fill(place, token);
      send({ status: this.engine.status() });
      send(transcript ? { ran: transcript } : { opened: { isNew: true } });
    } catch (error) {
      send({ refused: { reason: describe(error) } });
    }
  }

  /** Returns a transcript, unless the place starts empty. */
  private fill(place: Place, token: string): unknown {
    if ("lesson" in place) {
      const { id, file, solved } = place.lesson;
      return this.engine.startLesson(id, file, solved, watch(token));
    } else if ("link" in place) {
      return this.engine.replayLink(place.link, watch(token));
    }
    return "history" in place && this.engine.replayFile(bytesOf(place.history), watch(token));
  }

  private readonly readFile = (name: string): Uint8Array | undefined => {
    const file = this.files.get(name);
    return file && bytesOf(file);
  };
}

function bytesOf(file: File): Uint8Array {
  return new Uint8Array(new FileReaderSync().readAsArrayBuffer(file));
}

function watch(token: string) {
  return watcher(token, (progress) => {
    send({ progress });
  });
}

// Requests are handled strictly one after another, though each may wait on the store.
const ready = init().then(() => new Host());
let queue = Promise.resolve();
onmessage = ({ data }: MessageEvent<Request>) => {
  queue = queue
    .then(async () => (await ready).handle(data))
    .catch((error: unknown) => {
      send({ crashed: { reason: error instanceof Error ? error.message : String(error) } });
    });
};
