# ../kubernetes, with a database for keys, glossaries, memories and jobs. Make its password first:
#   kubectl create secret generic attendo-postgres --from-literal=password="$(openssl rand -hex 24)"
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../kubernetes, postgres.yaml]
patches:
  - path: database.yaml
