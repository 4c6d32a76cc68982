import { loadRecords } from '../../authoring/tree/tree.ts';
import { readUnsealed } from '../../authoring/tree/unsealed.ts';
import { count } from '../../bytes/text.ts';
import { bucketAddress } from '../../node/s3/address.ts';
import { openBucket } from '../../node/s3/bucket.ts';
import { deploy } from '../../node/s3/deploy.ts';
import { shellFiles } from '../../node/shell.ts';
import { numberFlag } from '../arguments.ts';
import { command } from '../command.ts';
import { demonstrationNotice } from '../consume/demonstration.ts';
import { FULL, storeOf, unsealedNotice } from '../author/registry.ts';
import { addSkills, SKILLS } from '../author/skills.ts';

export default command({
  args: '<s3 url>',
  details:
    'Uploads what the bucket lacks of the last seal and the site, then the checkpoint, and then removes\nthe bytes of revoked units, and with --full the packs of earlier seals. It never replaces a newer or\na forked checkpoint. Credentials come from AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and\nAWS_SESSION_TOKEN, the region from AWS_REGION.',
  example: 'grace deploy s3://my-bucket/prompts',
  flags: {
    endpoint: {
      value: 'url',
      help: 'The S3 service, if not AWS (default: AWS_ENDPOINT_URL_S3, AWS_ENDPOINT_URL)',
    },
    retries: {
      value: 'n',
      help: 'How often to repeat a request that fails in passing (default: 5)',
    },
    'no-site': { help: 'Only the snapshot' },
    ...SKILLS,
    ...FULL,
  },
  writes: true,
  async run(call) {
    const { flags, dryRun, progress } = call;
    const store = storeOf(call);
    const address = bucketAddress(call.args[0] ?? '', call.env, flags.endpoint);
    const bucket = openBucket(address, numberFlag('retries', flags.retries ?? '5', 0, 20));
    const site = flags['no-site'] ? new Map<string, Uint8Array>() : await shellFiles();
    const skills = await addSkills(call, site);
    const options = { site, full: flags.full, dryRun, progress };
    const { log, issues, ...moved } = await deploy(store, bucket, options);
    const { root, policy } = log.ledger;
    const { events, proposals } = await readUnsealed(store, log.entries);
    const records = events.length + proposals.length > 0 && (await loadRecords(store));
    const counts = `${count(moved.uploaded.length, 'file')} uploaded (${count(moved.bytes, 'byte')}), ${moved.unchanged} unchanged, ${moved.removed.length} removed`;
    return {
      issues: [
        ...issues,
        ...skills,
        ...(records ? unsealedNotice(records, 'deploy') : []),
        ...demonstrationNotice(policy.registry),
      ],
      data: { root, checkpoint: log.checkpoint, ...moved },
      text: `${dryRun ? 'Would deploy' : 'Deployed'} to ${address.name}: ${counts}.\nRoot: ${root}`,
      next: `grace audit <the bucket's public address> --root ${root}`,
    };
  },
});
