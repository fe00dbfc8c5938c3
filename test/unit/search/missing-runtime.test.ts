import { expect, test, vi } from 'vitest';
import { openEmbedder } from '../../../server/brain/search/meaning/embedder.ts';
import { makeDisk } from '../../support/disk.ts';
import { pretendPlatform, systemError } from '../../support/other-systems.ts';

vi.mock('onnxruntime-node', () => Promise.reject(systemError('ERR_DLOPEN_FAILED', 'dlopen')));

test.each([
  ['win32', 'Visual C++ Redistributable'],
  ['darwin', 'macOS 14'],
  ['linux', 'ONNXRUNTIME_NODE_INSTALL=skip'],
])('when ONNX Runtime does not load on %s, the remedy names %s', async (platform, need) => {
  const { folder } = await makeDisk({ 'model.onnx': '', 'tokenizer.json': '{}' });
  pretendPlatform(platform);
  await expect(openEmbedder(folder)).rejects.toMatchObject({
    code: 'model_runtime_missing',
    remedy: expect.stringContaining(need),
  });
});
