import ssh2, { type IdentityCallback, type ParsedKey, type SignCallback, type SigningRequestOptions } from 'ssh2'

type Signer = (data: Buffer, hash: string | undefined, done: SignCallback) => void

/**
 * Offers a single key to ssh2. Given a whole agent it would try every key, past the server's limit, and an agent is
 * its only way to sign later, after the server has said that it wants the key.
 */
export class OneKeyAgent extends ssh2.BaseAgent<ParsedKey> {
  readonly #key: ParsedKey
  readonly #signer: Signer

  constructor(key: ParsedKey, signer: Signer) {
    super()
    this.#key = key
    this.#signer = signer
  }

  getIdentities(done: IdentityCallback<ParsedKey>): void {
    done(null, [this.#key])
  }

  sign(_key: ParsedKey, data: Buffer, options: SigningRequestOptions | SignCallback, done?: SignCallback): void {
    if (typeof options === 'function') this.#signer(data, undefined, options)
    else if (done) this.#signer(data, options.hash, done)
  }
}
