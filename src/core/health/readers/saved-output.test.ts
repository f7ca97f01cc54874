import fc from 'fast-check'
import { expect, test } from 'vitest'
import * as samples from '../../../../rig/samples.ts'
import { InputError } from '../../input-error.ts'
import { readSavedOutput, type SavedOutput } from './saved-output.ts'

const xid = samples.dmesg([samples.xidMessage(0, 79)])

const OUTPUTS: [SavedOutput['kind'], string][] = [
  ['nvidia-smi-xml', samples.nvidiaXml()],
  ['nvidia-smi-query', samples.nvidiaQuery()],
  ['nvidia-smi-csv', samples.nvidiaCsv()],
  ['nvidia-smi-table', samples.nvidiaTable()],
  ['nvidia-smi-list', samples.nvidiaList()],
  ['nvidia-smi-list', samples.nvlinkStatus() + samples.lostGpuLine(2)],
  ['nvidia-smi-nvlink', samples.nvlinkStatus()],
  ['nvidia-smi-error', samples.lostGpuLine(1)],
  ['nvidia-smi-error', 'Failed to initialize NVML: Unknown Error'],
  ['nvidia-smi-compute-apps', 'gpu_uuid, pid\nGPU-a, 7'],
  ['nvidia-smi-help', 'List of valid properties to query for the switch "--query-gpu":\n"index"'],
  ['nvidia-smi-topo', '\tGPU0\tGPU1\tCPU Affinity\nGPU0\t X \tNV4\t0-7'],
  ['rocm-smi', samples.rocmSmi()],
  ['kernel-log', xid],
  ['kernel-log', samples.dmesg(['eth0: link up'])],
  ['kernel-log', 'Mar  5 09:30:07 gpu-1 kernel: eth0: link up'],
  ['ibstat', samples.ibstat()],
  ['lfs-df', samples.lfsDf()],
]

test.each(OUTPUTS)('detects %s, also when copied from a terminal', (kind, text) => {
  const output = readSavedOutput(text)
  expect(output.kind).toBe(kind)
  const copied = `\ufeffFrom gpu-1, this morning\n\u001b[1mme@gpu-1:~$\u001b[0m check\n${text}\nme@gpu-1:~$ `
  expect(readSavedOutput(copied.replaceAll('\n', '\r\n'))).toEqual(output)
})

test.each([
  [' \n', /empty.*nvidia-smi/],
  ['\u001f\u008b\b\0\0', /binary.*nvidia-smi/],
  ['name,age\nAda,36', /not recognised.*nvidia-smi/],
  ['2026-03-05T09:30:07Z server started', /not recognised/],
  [samples.nvidiaCsv().replace(/.*\n/, ''), /without noheader/],
  ['0, 35, 81559\n1, 36, 81559', /without noheader/],
  ['index, memory.used [MiB]', /no GPU can be read/],
  [samples.rocmSmi().slice(0, 200), /cut short/],
  ['GPU 0: X (UUID: GPU-a)\n Link 0: CRC Errors: 4', /nvlink -s/],
  [samples.nvidiaTable() + xid, /one at a time/],
])('refuses text %#', (text, message) => {
  expect(() => readSavedOutput(text)).toThrow(InputError)
  expect(() => readSavedOutput(text)).toThrow(message)
})

test('any piece of any output is read, or refused with a cause', () => {
  const outcome = (text: string) => {
    try {
      return readSavedOutput(text)
    } catch (error) {
      return error instanceof InputError ? { kind: 'refused' } : error
    }
  }
  fc.assert(
    fc.property(fc.constantFrom(...OUTPUTS), fc.nat(), fc.nat(), ([, text], a, b) => {
      expect(outcome(text.slice(0, a % text.length) + text.slice(b % text.length))).toHaveProperty('kind')
    }),
    { seed: 4, numRuns: 500 },
  )
})
