import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { mcpClient } from './client.ts';

export const inRepository = (file) => fileURLToPath(new URL(`../../${file}`, import.meta.url));

const CLI = inRepository(JSON.parse(fs.readFileSync(inRepository('package.json'), 'utf8')).bin.procgate);

export async function eventually(condition, what = 'the condition') {
  for (let tries = 0; tries < 1200; tries++) {
    const value = await condition();
    if (value) return value;
    await sleep(50);
  }
  throw new Error(`Gave up waiting for ${what}`);
}

/** A scratch folder in which the built CLI is run, as a user runs it. */
export class TestProject {
  folder = fs.mkdtempSync(path.join(tmpdir(), 'procgate-test-'));
  servers = [];

  constructor({ url = '', from, files = {}, serverFlags = [] } = {}) {
    this.serverFlags = serverFlags;
    this.env = { PATH: process.env.PATH, PROCGATE_DATABASE_URL: url };
    if (from)
      fs.cpSync(inRepository(from), this.folder, {
        recursive: true,
        filter: (file) => !/\.procgate|\.env/.test(path.basename(file)),
      });
    for (const [name, content] of Object.entries(files)) this.write(name, content);
  }

  path = (name) => path.join(this.folder, name);
  read = (name) => fs.readFileSync(this.path(name), 'utf8');

  write(name, content) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), content);
  }

  get lock() {
    return JSON.parse(this.read('procgate.lock.json'));
  }

  run(...args) {
    return new Promise((resolve) => {
      execFile(
        process.execPath,
        [CLI, ...args],
        { cwd: this.folder, env: this.env, maxBuffer: Infinity },
        (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr }),
      );
    });
  }

  /** Standard output, of a command that has to succeed. */
  async ok(...args) {
    const { code, stdout, stderr } = await this.run(...args);
    if (code !== 0) throw new Error(`procgate ${args.join(' ')} exited with ${code}:\n${stderr}`);
    return stdout;
  }

  /** Standard error, of a command that has to fail without a stack trace. */
  async fails(...args) {
    const { code, stderr } = await this.run(...args);
    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.not.stringMatching(/\n\s+at |This is a bug/) });
    return stderr;
  }

  serve(...options) {
    return this.start(CLI, 'serve', '--port', '0', ...options);
  }

  /** Gives the printed link. */
  async designer() {
    return (await this.#launch([CLI, 'designer'], /http:\S+token=\S+/)).url;
  }

  async start(...command) {
    const server = await this.#launch(command, /http:\S+\/mcp/);
    return { ...mcpClient(server.url), ...server };
  }

  async #launch(command, address) {
    const child = spawn(process.execPath, [...this.serverFlags, ...command], { cwd: this.folder, env: this.env });
    const exited = once(child, 'exit');
    let output = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
    const stop = async (signal = 'SIGTERM') => {
      child.kill(signal);
      return (await exited)[0];
    };
    this.servers.push(stop);
    const [url] = await eventually(() => {
      if (child.exitCode !== null) throw new Error(`serve exited:\n${output}`);
      return address.exec(output);
    }, 'serve');
    const logged = () =>
      output
        .split('\n')
        .filter((line) => line.startsWith('{') && line.endsWith('}'))
        .map((line) => JSON.parse(line));
    return { url, stop, pid: child.pid, output: () => output, logged };
  }

  async remove() {
    await Promise.all(this.servers.map((stop) => stop()));
    fs.rmSync(this.folder, { recursive: true, force: true });
  }
}

/** For the tests of a `describe`: a project on a database of its own, migrated, scanned and served. */
export function served(target, tape, options) {
  const context = {};
  beforeAll(async () => {
    context.database = await target.open(tape);
    context.project = new TestProject({ ...options, url: context.database.url });
    await context.project.ok('migrate');
    await context.project.ok('scan');
    Object.assign(context, await context.project.serve());
  });
  afterAll(async () => {
    await context.project?.remove();
    await context.database?.close();
  });
  return context;
}

/** Makes scratch projects, and removes them after each test. */
export function scratchProjects() {
  const projects = [];
  afterEach(() => Promise.all(projects.splice(0).map((project) => project.remove())));
  return (options) => {
    projects.push(new TestProject(options));
    return projects.at(-1);
  };
}
